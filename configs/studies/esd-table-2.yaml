# ESD's Table 2: weighting against guidance.
methods: [esd-bc, esd-qclf, esd-aclf, esd]
tasks: [minari-antmaze-umaze, minari-antmaze-medium-play, minari-antmaze-large-play, d4rl-antmaze-ultra-play,
        minari-kitchen-partial, minari-kitchen-mixed]
seeds: 8

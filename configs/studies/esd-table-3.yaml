# ESD's Table 3: elastic against fixed subgoals, all with diffusion heads.
methods: [gc-iql-d, por-d, hiql-d, esd]
seeds: 8
runs:
  - tasks: [minari-antmaze-umaze, minari-antmaze-medium-play, minari-antmaze-large-play, d4rl-antmaze-ultra-play,
            scene-play, scene-noisy]
  - {tasks: [calvin], options: {data.source: calvin.gz}}

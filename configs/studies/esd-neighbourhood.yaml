# ESD's sweep over n, the farthest subgoal.
methods: [esd]
tasks: [minari-antmaze-medium-play, minari-antmaze-large-play]
seeds: 8
grid: {model.selector.max_steps: [5, 10, 25, 50]}

# hidi-steps on the point robot.
presets: [laptop]
methods: [hidi]
tasks: [point-u]
seeds: 3
grid: {model.high.head.steps: [1, 3, 5, 10]}

# hidi-steps on the point robot.
presets: [laptop]
options: {trainer.precision: 32-true}
methods: [hidi]
tasks: [point-u]
seeds: 3
runs:
  - {}  # N = 5, which the other studies share
  - grid: {model.high.head.steps: [1, 3, 10]}

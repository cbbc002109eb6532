# The quickstart in fp32: alone, with the planner as in `make run`, and on a maze that it cannot solve alone.
methods: [quickstart]
options: {trainer.precision: 32-true}
runs:
  - seeds: 3
  - {presets: [planner], tasks: [pointmaze-medium-navigate]}
  - {presets: [planner], tasks: [pointmaze-large-stitch], seeds: [1]}

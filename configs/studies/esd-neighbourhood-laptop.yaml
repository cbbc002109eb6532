# esd-neighbourhood on collected data.
presets: [laptop]
options:
  data.source: collect
  trainer: {max_steps: 15_000, precision: 32-true}
  evaluation: {episodes: 20, every_steps: null}
methods: [esd]
tasks: [pointmaze-medium-navigate]
seeds: 3
runs:
  - {}  # n = 25, which the other studies share
  - grid: {model.selector.max_steps: [5, 10, 50]}

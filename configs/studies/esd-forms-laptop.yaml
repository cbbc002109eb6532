# esd-forms on collected data.
presets: [laptop]
options:
  data.source: collect
  trainer: {max_steps: 15_000, precision: 32-true}
  evaluation: {episodes: 20, every_steps: null}
runs:
  - {methods: [esd, esd-released], tasks: [pointmaze-medium-navigate], seeds: 5}
  - {methods: [esd, esd-stochastic], tasks: [pointmaze-teleport-navigate], seeds: 3}

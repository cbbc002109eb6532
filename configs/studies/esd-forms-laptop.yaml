# esd-forms on collected data.
presets: [laptop]
options: {data.source: collect}
runs:
  - {methods: [esd, esd-released], tasks: [pointmaze-medium-navigate], seeds: 5}
  - {methods: [esd, esd-stochastic], tasks: [pointmaze-teleport-navigate], seeds: 3}

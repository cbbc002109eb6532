# esd-table-2 on collected data. Does weighting beat guidance?
presets: [laptop]
options:
  data.source: collect
  trainer: {max_steps: 15_000, precision: 32-true}
  evaluation: {episodes: 20, every_steps: null}
methods: [esd, esd-bc, esd-qclf, esd-aclf]
tasks: [pointmaze-medium-navigate]
seeds: 5

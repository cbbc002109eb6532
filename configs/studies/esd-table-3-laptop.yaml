# esd-table-3 on collected data. Does elastic beat the best fixed distance?
presets: [laptop]
options:
  data.source: collect
  trainer: {max_steps: 15_000, precision: 32-true}
  evaluation: {episodes: 20, every_steps: null}
tasks: [pointmaze-medium-navigate, pointmaze-large-navigate]
seeds: 5
runs:
  - methods: [esd, por-d, gp-mix]
  - {methods: [esd-fixed, hiql-d], grid: {model.selector.distance: [5, 10, 25, 50]}}
  - {methods: [esd, hiql-d], tasks: [scene-play], seeds: 1, options: {data.episodes: 400, trainer.max_steps: 30_000}}

# esd-table-1 on collected data. Does diffusion beat a Gaussian?
presets: [laptop]
options:
  data.source: collect
  trainer: {max_steps: 15_000, precision: 32-true}
  evaluation: {episodes: 20, every_steps: null}
runs:
  - {methods: [esd, esd-gauss], tasks: [pointmaze-medium-navigate, pointmaze-large-navigate], seeds: 5}
  - {methods: [hiql, por, gc-iql, crl, hgcbc, gcbc, rvs-g], tasks: [pointmaze-medium-navigate], seeds: 3}
  - {methods: [esd, esd-gauss], tasks: [scene-play], options: {data.episodes: 400, trainer.max_steps: 30_000}}

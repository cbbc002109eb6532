# esd-figure-6 on collected data.
presets: [laptop]
options:
  data.source: collect
  trainer: {max_steps: 15_000, precision: 32-true}
  evaluation: {episodes: 20, every_steps: null}
methods: [esd, hiql, por]
tasks: [pointmaze-medium-navigate]
seeds: 3
runs:
  - {}  # all the data, which the other studies share
  - grid: {data.fraction: [0.8, 0.6, 0.4, 0.2]}

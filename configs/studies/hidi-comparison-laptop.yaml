# hidi-comparison, mostly on the point robot. Does HIDI beat its baselines?
presets: [laptop]
options: {trainer.precision: 32-true}
runs:
  - {methods: [hidi, hiro, hrac, higl, saga], tasks: [point-u, point-u-sparse], seeds: 3}
  - {methods: [hidi, hiro], tasks: [ant-u-stochastic]}
  - {methods: [hidi], tasks: [ant-w-sparse]}

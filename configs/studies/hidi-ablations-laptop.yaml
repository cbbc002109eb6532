# hidi-ablations on the point robot. Does each part help?
presets: [laptop]
options: {trainer.precision: 32-true}
methods: [hidi, hidi-a, hidi-b, hiro]
tasks: [point-u, point-u-sparse]
seeds: 3

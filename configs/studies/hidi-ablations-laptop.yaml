# hidi-ablations on the point robot. Does each part help?
presets: [laptop]
methods: [hidi, hidi-a, hidi-b, hiro]
tasks: [point-u, point-u-sparse]
seeds: 3

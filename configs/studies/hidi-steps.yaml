# HIDI's sweep over N, the denoising steps.
methods: [hidi]
tasks: [ant-u-stochastic]
seeds: 10
grid: {model.high.head.steps: [1, 3, 5, 10]}

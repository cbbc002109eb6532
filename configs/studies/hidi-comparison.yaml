# HIDI against its baselines, on the three tasks of its slides.
methods: [hidi, hiro, hrac, higl, saga]
tasks: [reacher, ant-w-sparse, ant-u-stochastic]
seeds: 10

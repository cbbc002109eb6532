# HIDI without selection, then without the GP, then without diffusion.
methods: [hidi, hidi-a, hidi-b, hiro]
tasks: [ant-w-sparse, ant-u-stochastic]
seeds: 10

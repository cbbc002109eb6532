# HIDI at the published sizes and update ratio.
methods: [hidi]
tasks: [ant-u-stochastic]

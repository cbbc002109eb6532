# ESD as its paper has it, against its released code and against its form for stochastic dynamics.
seeds: 8
runs:
  - {methods: [esd, esd-released], tasks: [antsoccer-arena-navigate, scene-play]}
  - {methods: [esd, esd-stochastic], tasks: [antmaze-teleport-navigate]}

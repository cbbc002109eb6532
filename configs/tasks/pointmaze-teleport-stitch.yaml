# OGBench's teleport point maze, from short episodes that must be joined.
task:
  name: pointmaze-teleport-stitch
  family: pointmaze
  dataset: pointmaze-teleport-stitch-v0
  horizon: 25
  discount: 0.99

# OGBench's medium point maze, from short episodes that must be joined.
task:
  name: pointmaze-medium-stitch
  family: pointmaze
  dataset: pointmaze-medium-stitch-v0
  horizon: 25
  discount: 0.99

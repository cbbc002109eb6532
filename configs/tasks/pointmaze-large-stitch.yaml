# OGBench's large point maze, from short episodes that must be joined.
task:
  name: pointmaze-large-stitch
  family: pointmaze
  dataset: pointmaze-large-stitch-v0
  horizon: 25
  discount: 0.99

# OGBench's giant point maze, from short episodes that must be joined.
task:
  name: pointmaze-giant-stitch
  family: pointmaze
  dataset: pointmaze-giant-stitch-v0
  horizon: 25
  discount: 0.995

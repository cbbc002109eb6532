# OGBench's giant point maze, from long wandering episodes.
task:
  name: pointmaze-giant-navigate
  family: pointmaze
  dataset: pointmaze-giant-navigate-v0
  horizon: 25
  discount: 0.995

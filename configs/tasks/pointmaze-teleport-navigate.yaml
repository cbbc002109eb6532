# OGBench's teleport point maze, from long wandering episodes.
task:
  name: pointmaze-teleport-navigate
  family: pointmaze
  dataset: pointmaze-teleport-navigate-v0
  horizon: 25
  discount: 0.99

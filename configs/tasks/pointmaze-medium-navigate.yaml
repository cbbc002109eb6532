# OGBench's medium point maze, from long wandering episodes.
task:
  name: pointmaze-medium-navigate
  family: pointmaze
  dataset: pointmaze-medium-navigate-v0
  horizon: 25
  discount: 0.99

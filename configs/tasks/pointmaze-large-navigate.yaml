# OGBench's large point maze, from long wandering episodes.
task:
  name: pointmaze-large-navigate
  family: pointmaze
  dataset: pointmaze-large-navigate-v0
  horizon: 25
  discount: 0.99

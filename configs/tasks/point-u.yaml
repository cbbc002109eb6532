# Online: a point robot in a U-maze, with the goal behind the wall.
task:
  name: point-u
  family: point
  env: lit_hrl/PointU-v0
  horizon: 10
  subgoal_range: 10
  evaluation_options: {goal: [0, 8]}

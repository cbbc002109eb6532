# Online: point-u with a reward of -1 until the goal.
task:
  name: point-u-sparse
  family: point
  env: lit_hrl/PointUSparse-v0
  horizon: 10
  subgoal_range: 10
  evaluation_options: {goal: [0, 8]}

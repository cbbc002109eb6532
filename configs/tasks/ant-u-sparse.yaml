# Online: ant-u with a reward of -1 until the goal.
task:
  name: ant-u-sparse
  family: ant
  env: lit_hrl/AntUSparse-v0
  horizon: 10
  subgoal_range: 10
  evaluation_options: {goal: [0, 8]}

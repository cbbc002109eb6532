# Online: ant-u with noise on the ant's position.
task:
  name: ant-u-stochastic
  family: ant
  env: lit_hrl/AntUStochastic-v0
  horizon: 10
  subgoal_range: 10
  evaluation_options: {goal: [0, 8]}

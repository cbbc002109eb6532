# Online: the ant in a U-maze.
task:
  name: ant-u
  family: ant
  env: lit_hrl/AntU-v0
  horizon: 10
  subgoal_range: 10
  evaluation_options: {goal: [0, 8]}

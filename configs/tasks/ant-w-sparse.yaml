# Online: the ant in a W-maze, from random starts, with a sparse reward.
task:
  name: ant-w-sparse
  family: ant
  env: lit_hrl/AntWSparse-v0
  horizon: 10
  subgoal_range: 10

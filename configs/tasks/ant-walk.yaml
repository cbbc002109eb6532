# Online: the ant on open ground, following a direction that changes.
task:
  name: ant-walk
  family: ant
  env: lit_hrl/AntWalk-v0
  discount: 0.97

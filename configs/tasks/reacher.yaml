# Online: a seven-joint arm reaches a point in space.
task:
  name: reacher
  family: reacher
  env: lit_hrl/Reacher-v0
  horizon: 5
  subgoal_range: 1

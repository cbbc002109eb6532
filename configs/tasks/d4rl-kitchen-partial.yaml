# D4RL's kitchen-partial-v0. It trains, and has no simulator here.
task:
  name: d4rl-kitchen-partial
  family: d4rl
  download: http://rail.eecs.berkeley.edu/datasets/offline_rl/kitchen/kitchen_microwave_kettle_light_slider-v0.hdf5
  state_size: 30  # the other 30 columns are a goal

# D4RL's antmaze-umaze-v2. It trains, and has no simulator here.
task:
  name: d4rl-antmaze-umaze
  family: d4rl
  download: http://rail.eecs.berkeley.edu/datasets/offline_rl/ant_maze_v2/Ant_maze_u-maze_noisy_multistart_False_multigoal_False_sparse_fixed.hdf5
  horizon: 25

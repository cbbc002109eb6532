# D4RL's antmaze-medium-play-v2. It trains, and has no simulator here.
task:
  name: d4rl-antmaze-medium-play
  family: d4rl
  download: http://rail.eecs.berkeley.edu/datasets/offline_rl/ant_maze_v2/Ant_maze_big-maze_noisy_multistart_True_multigoal_False_sparse_fixed.hdf5
  horizon: 25

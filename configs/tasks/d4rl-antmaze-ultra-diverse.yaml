# D4RL's antmaze-ultra-diverse-v0. It trains, and has no simulator here.
task:
  name: d4rl-antmaze-ultra-diverse
  family: d4rl
  download: https://github.com/ZhengyaoJiang/d4rl/releases/download/public/Ant_maze_ultra_noisy_multistart_True_multigoal_True_sparse.hdf5
  horizon: 50

# D4RL's antmaze-ultra-play-v0. It trains, and has no simulator here.
task:
  name: d4rl-antmaze-ultra-play
  family: d4rl
  download: https://github.com/ZhengyaoJiang/d4rl/releases/download/public/Ant_maze_ultra_noisy_multistart_True_multigoal_False_sparse.hdf5
  horizon: 50

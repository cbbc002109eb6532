# Minari's remake of D4RL's antmaze-medium-play, on Gymnasium-Robotics' ant.
task:
  name: minari-antmaze-medium-play
  family: minari
  download: D4RL/antmaze/medium-play-v1
  suite: robotics
  env: AntMaze_Medium-v4
  env_args: {continuing_task: false}
  evaluation_options: {reset_cell: [1, 1], goal_cell: [6, 6]}

# Minari's remake of D4RL's antmaze-large-diverse, on Gymnasium-Robotics' ant.
task:
  name: minari-antmaze-large-diverse
  family: minari
  download: D4RL/antmaze/large-diverse-v1
  suite: robotics
  env: AntMaze_Large-v4
  env_args: {continuing_task: false}
  evaluation_options: {reset_cell: [1, 1], goal_cell: [7, 9]}

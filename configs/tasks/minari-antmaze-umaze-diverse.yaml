# Minari's remake of D4RL's antmaze-umaze-diverse, on Gymnasium-Robotics' ant.
task:
  name: minari-antmaze-umaze-diverse
  family: minari
  download: D4RL/antmaze/umaze-diverse-v1
  suite: robotics
  env: AntMaze_UMaze-v4
  env_args: {continuing_task: false}
  evaluation_options: {reset_cell: [1, 1], goal_cell: [3, 1]}

# Minari's remake of D4RL's kitchen-mixed, on Gymnasium-Robotics' kitchen.
task:
  name: minari-kitchen-mixed
  family: minari
  download: D4RL/kitchen/mixed-v2
  suite: kitchen
  env_args:
    max_episode_steps: 450
    tasks_to_complete: [microwave, kettle, bottom burner, light switch]

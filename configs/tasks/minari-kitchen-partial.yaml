# Minari's remake of D4RL's kitchen-partial, on Gymnasium-Robotics' kitchen.
task:
  name: minari-kitchen-partial
  family: minari
  download: D4RL/kitchen/partial-v2
  suite: kitchen
  env_args:
    max_episode_steps: 450
    tasks_to_complete: [microwave, kettle, light switch, slide cabinet]

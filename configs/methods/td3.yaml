# Flat TD3 on the task's reward.
presets: [../bases/td3-low.yaml]
model: {name: td3}

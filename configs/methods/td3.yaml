# Flat TD3 on the task's reward.
model:
  name: td3
  regime: online
  low: {head: DeterministicHead, objective: PolicyGradient, critic: TD3Critic, exploration: 0.3}

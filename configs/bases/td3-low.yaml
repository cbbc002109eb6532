# The level that acts, in every online method. Noise is a share of the actions' half-range.
model:
  regime: online
  low: {head: DeterministicHead, objective: PolicyGradient, critic: TD3Critic, exploration: 0.3}
when:
  ant:  # HIGL's code has noise of 1 and 0.2, clipped at 0.5, on actions of ±30
    model:
      low: {exploration: 0.0333, critic: {target_noise: 0.00667, noise_clip: 0.0167}}
  reacher:
    model:
      low: {exploration: 0.1, critic: {target_noise: 0.1}}

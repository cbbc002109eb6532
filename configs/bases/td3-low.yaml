# The level that acts, in every online method. Noise is a share of the actions' half-range.
model:
  regime: online
  low: {head: DeterministicHead, objective: PolicyGradient, critic: TD3Critic, exploration: 0.3}
when:
  ant:  # departures from HIGL's code, which docs/methods/hidi.md explains
    model: {encoder: BodyEncoder, low: {exploration: 0.2}}
  reacher:
    model:
      low: {exploration: 0.1, critic: {target_noise: 0.1}}

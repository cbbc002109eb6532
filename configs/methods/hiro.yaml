# TD3 at two levels with relabelled subgoals, with the settings of the HIGL and HRAC code.
# Noise is a share of the half-range: that code's subgoals span ±10, its ant's actions ±30 and its arm's ±20.
model:
  name: hiro
  regime: online
  selector: FixedSelector
  high:
    head: DeterministicHead
    objective: PolicyGradient
    critic: {class_path: TD3Critic, target_noise: 0.02, noise_clip: 0.05}
    exploration: 0.1
  low:
    head: DeterministicHead
    objective: PolicyGradient
    critic: TD3Critic
    discount: 0.95
    exploration: 0.3
when:
  ant:
    model:
      low: {exploration: 0.0333, critic: {target_noise: 0.00667, noise_clip: 0.0167}}
  reacher:
    model:
      space: PositionSpace
      relabel: false
      high: {exploration: 0.2, critic: {target_noise: 0.2, noise_clip: 0.5}}
      low: {exploration: 0.1, critic: {target_noise: 0.1}}

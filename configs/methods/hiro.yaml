# TD3 at two levels with relabelled subgoals, with the settings of the HIGL and HRAC code.
# Noise is a share of the half-range: that code's subgoals span ±10.
presets: [../bases/td3-low.yaml]
model:
  name: hiro
  selector: FixedSelector
  high:
    head: DeterministicHead
    objective: PolicyGradient
    critic: {class_path: TD3Critic, target_noise: 0.02, noise_clip: 0.05}
    exploration: 0.1
  low: {discount: 0.95}
when:
  ant:  # departures from that code, which docs/methods/hidi.md explains
    model:
      space: {shown_range: 2}
      high: {exploration: 0.4}
      low: {critic: ProgressCritic}
  reacher:
    model:
      space: PositionSpace
      relabel: false
      high: {exploration: 0.2, critic: {target_noise: 0.2, noise_clip: 0.5}}

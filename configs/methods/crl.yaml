# Flat contrastive RL with DDPG+BC, with OGBench's settings.
model:
  name: crl
  goals: {value_current: 0, value_random: 0}
  low:
    head: GaussianHead
    objective: {class_path: PolicyGradient, cloning: 0.1, normalize: true}
    critic: ContrastiveCritic
when:
  pointmaze:
    model: {low: {objective: {cloning: 0.03}}}
  antsoccer:
    model: {low: {objective: {cloning: 0.3}}}
  explore:
    model: {goals: {policy_random: 1}, low: {objective: {cloning: 0.003}}}
  scene play: &arm {model: {low: {objective: {cloning: 3}}}}
  cube play: *arm
  puzzle play: *arm
  discrete:
    model: {low: {objective: {class_path: WeightedRegression, temperature: 3}}}
  stitch:
    model: {goals: {policy_random: 0.5}}

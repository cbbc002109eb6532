# Flat goal-conditioned IQL with DDPG+BC, with OGBench's settings.
model:
  name: gc-iql
  low:
    head: GaussianHead
    objective: {class_path: PolicyGradient, cloning: 0.3, normalize: true}
    critic: IQLCritic
when:
  pointmaze:
    model: {low: {objective: {cloning: 0.003}}}
  scene: &arm {model: {low: {objective: {cloning: 1}}}}
  cube: *arm
  puzzle: *arm
  discrete:
    model: {low: {objective: {class_path: WeightedRegression, temperature: 3}}}
  stitch:
    model: {goals: {policy_random: 0.5}}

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
  antsoccer: &agile {model: {low: {objective: {cloning: 0.1}}}}
  humanoidmaze: *agile
  explore:
    model: {goals: {policy_random: 1}, low: {objective: {cloning: 0.01}}}
  scene: &arm {model: {low: {objective: {cloning: 1}}}}
  cube: *arm
  puzzle: *arm
  noisy:
    model: {low: {objective: {cloning: 0.03}}}
  d4rl: &action_free  # the form in the HIQL paper's tables
    model: {low: {objective: {class_path: WeightedRegression, temperature: 3}, critic: ExpectileCritic}}
  minari: *action_free
  calvin: *action_free
  procgen: *action_free
  discrete:
    model: {low: {objective: {class_path: WeightedRegression, temperature: 3}}}
  stitch:
    model: {goals: {policy_random: 0.5}}

# Hierarchical implicit Q-learning, with OGBench's settings.
model:
  name: hiql
  space: CodeSpace
  selector: FixedSelector
  high:
    head: GaussianHead
    objective: {class_path: WeightedRegression, temperature: 3}
  low:
    head: GaussianHead
    objective: {class_path: WeightedRegression, temperature: 3}
    critic: ExpectileCritic
when:
  stitch:
    model: {goals: {policy_random: 0.5}}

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
  explore:
    model: {goals: {policy_random: 1}, high: &hot {objective: {temperature: 10}}, low: *hot}
  d4rl: &paper  # the HIQL paper's own tasks
    model: {goals: {policy_random: 0.3}, high: &mild {objective: {temperature: 1}}, low: *mild}
  minari: *paper
  calvin: *paper
  procgen:
    model: {high: *mild, low: *mild}

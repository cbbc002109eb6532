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
  stitch:
    model: {goals: {policy_random: 0.5}}

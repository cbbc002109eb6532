# Flat action-free IQL with a weighted diffusion head, as in the ESD paper's Table 3.
presets: [../bases/diffusion-low.yaml]
model:
  name: gc-iql-d
  low:
    objective: {class_path: WeightedRegression, temperature: 3}
    critic: ExpectileCritic
when:
  stitch:
    model: {goals: {policy_random: 0.5}}

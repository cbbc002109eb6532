# Diffusion subgoals with a Gaussian-process prior and selection.
presets: [hiro]
model:
  name: hidi
  selector: GPMixSelector
  high:
    head:
      class_path: DiffusionHead
      steps: 5
      schedule: vp
      prediction: epsilon
      scheduler_args: {variance_type: fixed_large}
    objective: {weight: 5, cloning: 1}  # η L_dpg + L_dm

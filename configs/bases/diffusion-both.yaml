# That head at both levels.
presets: [diffusion-low.yaml]
model:
  high:
    head: {class_path: DiffusionHead, steps: 20, schedule: vp, prediction: epsilon}

# The diffusion head of the "-d" baselines: the same as `esd` has, as in the ESD paper's Table 3.
model:
  low:
    head: {class_path: DiffusionHead, steps: 20, schedule: vp, prediction: epsilon}

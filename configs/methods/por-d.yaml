# POR with diffusion heads.
presets: [por, ../bases/diffusion-both.yaml]
model: {name: por-d}

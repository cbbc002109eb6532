# HIQL with diffusion heads.
presets: [hiql, ../bases/diffusion-both.yaml]
model: {name: hiql-d}

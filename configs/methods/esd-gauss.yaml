# ESD with Gaussian heads.
presets: [esd]
model:
  name: esd-gauss
  high: {head: GaussianHead}
  low: {head: GaussianHead}

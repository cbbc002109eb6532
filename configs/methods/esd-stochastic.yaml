# ESD for stochastic dynamics: V_h at the high level, and IQL's Q at the low one.
presets: [esd]
model:
  name: esd-stochastic
  selector: StochasticSelector
  low: {critic: {class_path: IQLCritic, expectile: 0.7}}
when:
  scene:
    model: {selector: {max_steps: 25}}

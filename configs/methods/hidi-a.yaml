# HIDI without selection: the GP only shapes the loss.
presets: [hidi]
model:
  name: hidi-a
  selector: {epsilon: 0}

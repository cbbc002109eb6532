# HIDI without selection and without the GP.
presets: [hidi]
model: {name: hidi-b, selector: FixedSelector}

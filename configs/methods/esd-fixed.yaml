# ESD with HIQL's fixed-step selector, and nothing else changed.
presets: [esd]
model: {name: esd-fixed, selector: FixedSelector}

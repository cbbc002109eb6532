# HIDI's selector, offline: hiql-d with the GP's prior and picks.
presets: [hiql-d]
model: {name: gp-mix, selector: GPMixSelector}

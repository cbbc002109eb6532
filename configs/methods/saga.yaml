# HRAC with a discriminator between proposed and relabelled subgoals.
presets: [hiro]
model: {name: saga, selector: AdversarialSelector}

# esd-neighbourhood on collected data.
presets: [laptop]
options: {data.source: collect}
methods: [esd]
tasks: [pointmaze-medium-navigate]
seeds: 3
grid: {model.selector.max_steps: [5, 10, 25, 50]}

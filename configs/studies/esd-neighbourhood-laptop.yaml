# esd-neighbourhood on collected data.
presets: [laptop]
options: {data.source: collect, trainer.max_steps: 15_000, evaluation.episodes: 20, evaluation.every_steps: null}
methods: [esd]
tasks: [pointmaze-medium-navigate]
seeds: 3
grid: {model.selector.max_steps: [5, 10, 25, 50]}

# esd-figure-6 on collected data.
presets: [laptop]
options: {data.source: collect, trainer.max_steps: 15_000, evaluation.episodes: 20, evaluation.every_steps: null}
methods: [esd, hiql, por]
tasks: [pointmaze-medium-navigate]
seeds: 3
grid: {data.fraction: [1.0, 0.8, 0.6, 0.4, 0.2]}

# ESD on the medium point maze, on data collected here, in a few minutes.
presets: [bases/quick-esd.yaml, pointmaze-medium-navigate, laptop]  # the first names its departures from the paper
model: {name: esd-quickstart}
data: {source: collect}
trainer: {max_steps: 18_000}
evaluation: {every_steps: 6000}

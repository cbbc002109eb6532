# What `make run` does, in fp32.
methods: [quickstart]
presets: [planner]
seeds: 3
options: {trainer.precision: 32-true}

# ESD and flat cloning on images.
tasks: [minigrid-maze]
runs:
  - {methods: [quickstart-pixels], tasks: null}
  - {methods: [gcbc], presets: [laptop], options: {data.source: collect, trainer.max_steps: 45000}}

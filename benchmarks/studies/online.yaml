# Short online runs beside untrained policies, which a budget of one step gives.
presets: [laptop]
runs:
  - {methods: [hiro], tasks: [point-u], grid: {trainer.max_steps: [1]}}
  - {methods: [td3], tasks: [point-u], grid: {trainer.max_steps: [200000]}}
  - {methods: [hidi], tasks: [reacher], grid: {trainer.max_steps: [1, 60000]}}

# ESD as its released code runs it, without that code's two indexing mistakes.
presets: [esd]
model:
  name: esd-released
  value_stage: 0
  space: CodeSpace
  selector: {min_steps: 12, max_steps: 24, candidates: 8}
  high:
    head: &head {schedule: linear, prediction: sample, noise_scale: 0.5}
  low:
    head: *head
    critic: {advantage: gain}
when:  # where the horizon is far from 25
  procgen: &own {model: {selector: {min_steps: 1, max_steps: null}}}
  minigrid: *own
  ultra: {model: {selector: {min_steps: 25, max_steps: 49}}}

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

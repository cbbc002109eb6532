# ESD on the medium point maze, on data collected here, in a few minutes.
presets: [esd, pointmaze-medium-navigate, laptop]
data: {source: collect}
trainer: {max_steps: 18_000}
evaluation: {every_steps: 6000}
# Departures from the paper, which let small networks learn in few updates:
model:
  name: esd-quickstart
  value_stage: 0  # values and policies train together
  encoder: FourierEncoder
  network: {residual: true, policy_layer_norm: true, scale_values: true}
  selector: {learn_q: false}  # Q_h's target stands in for Q_h
  high:
    head: &head {steps: 5, scheduler: DDIMScheduler, schedule: cosine, prediction: sample}
    objective: {temperature: 0.3, normalize: true}
  low:
    head: *head
    objective: {normalize: true}
    critic: {members: 1, max_steps: "${task.horizon}", advantage: gain}  # one V, on multi-step targets

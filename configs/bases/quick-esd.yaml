# ESD with the departures from the paper that let small networks learn in few updates.
presets: [esd]
model:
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

# Small networks and short budgets: minutes on a CPU.
size: {name: laptop, width: 128}
when:
  offline:
    size: {depth: 3, batch: 256, rate: 1e-3, target_rate: 0.05, decay: 0.5}
    trainer: {max_steps: 30_000, log_every_n_steps: 500}
    evaluation: {every_steps: 10_000}
  online:
    size:
      depth: 2
      batch: 128
      rate: 3e-4
      critic_rate: 3e-3
      target_rate: 0.02
      decay: 0.25
      updates_per_step: 0.125
      updates_per_subgoal: 0.4
    trainer: {max_steps: 300_000, log_every_n_steps: 4000}
    evaluation: {every_steps: 30_000}
  point:  # with the published noise, hiro and hidi stay behind the wall at this size
    size: {exploration: 5}
  ant:
    size: {critic_rate: 1e-3, updates_per_step: 0.25}
    trainer: {max_steps: 1_000_000}
    evaluation: {every_steps: 100_000}
  images:
    size: {batch: 128}

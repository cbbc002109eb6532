# The published sizes and budgets (the default).
size: {name: paper, decay: 0.0, target_rate: 0.005}
trainer: {log_every_n_steps: 1000}
when:
  offline:
    size: {width: 512, depth: 3, batch: 1024, rate: 3e-4, critic_rate: null}
    trainer: {max_steps: 1_000_000}
    evaluation: {every_steps: 100_000}
  online:
    size: {width: 300, depth: 2, batch: 128, rate: 1e-4, critic_rate: 1e-3, updates_per_step: 1}
    trainer: {max_steps: 500_000}
    evaluation: {every_steps: 50_000}
  images:
    size: {batch: 256}
    trainer: {max_steps: 500_000}
  kitchen: &half {trainer: {max_steps: 500_000}}
  calvin: *half
  ant:
    trainer: {max_steps: 1_000_000}

# Lies under every run.
presets: [paper]
model: {regime: offline, encoder: PlainEncoder}
trainer: {devices: 1, enable_model_summary: false}
when:
  offline:
    model: {space: StateSpace}
  online:
    model: {space: OffsetSpace, network: {activation: relu}}
    trainer: {accelerator: cpu}  # docs/performance.md has the state of online runs on a GPU

# Hierarchical goal-conditioned behaviour cloning.
presets: [gcbc]
model:
  name: hgcbc
  selector: FixedSelector
  high: {head: GaussianHead, objective: Cloning}

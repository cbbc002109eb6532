# Flat goal-conditioned behaviour cloning.
model:
  name: gcbc
  low: {head: GaussianHead, objective: Cloning}

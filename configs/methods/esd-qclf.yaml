# ESD with unweighted heads, whose sampling is guided by Q.
presets: [esd-aclf]
model:
  name: esd-qclf
  high: &level {objective: {classifier: q, scale: 100}}  # near the goal, as strong as exp(A)
  low: *level

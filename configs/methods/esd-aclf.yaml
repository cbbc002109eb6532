# ESD with unweighted heads, whose sampling is guided by exp(β A).
presets: [esd]
model:
  name: esd-aclf
  goals: {policy_random: 0}  # as for esd-bc
  high: {objective: {class_path: Guidance, classifier: advantage, scale: 3}}
  low:
    objective: {class_path: Guidance, classifier: advantage, scale: 1}
    critic: {class_path: IQLCritic, expectile: 0.7}  # an action-free value has no slope in the action

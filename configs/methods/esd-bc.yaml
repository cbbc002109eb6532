# ESD's subgoals and heads, with no critic and no weights.
presets: [esd]
model:
  name: esd-bc
  value_stage: 0
  goals: {policy_random: 0}  # unweighted, a random goal teaches nothing
  selector: {learn_q: false}
  high: {objective: Cloning}
  low: {objective: Cloning, critic: null}

# Goal-conditioned POR: the subgoal is the next state.
presets: [hiql]
model:
  name: por
  space: StateSpace
  selector: PORSelector
when:  # the HIQL paper's settings
  large: &large
    model: {high: {objective: {temperature: 3}}, low: {objective: {temperature: 3}, critic: {expectile: 0.9}}}
  giant: *large

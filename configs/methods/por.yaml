# Goal-conditioned POR: the subgoal is the next state.
presets: [hiql]
model:
  name: por
  space: StateSpace
  selector: PORSelector
when:  # the HIQL paper's setting for large mazes
  large: &large
    model: {low: {critic: {expectile: 0.9}}}
  giant: *large

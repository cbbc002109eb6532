# RvS-G: flat cloning with ReLU networks, toward a position where the task has one.
presets: [gcbc]
model:
  name: rvs-g
  network: {activation: relu}
when:
  antmaze: {model: {goal: [0, 1]}}

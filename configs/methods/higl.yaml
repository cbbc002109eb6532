# HRAC with its neighbourhood moved toward a planned landmark.
presets: [hiro]
model: {name: higl, selector: {class_path: LandmarkSelector, reach: 0.5}}
when:
  point:
    model: {selector: {shift: 0.5, reach: 0.7}}
  w:
    model: {selector: {coverage: 60, novelty: 60}}
  reacher:
    model: {selector: {shift: 1.0, longest_edge: 15, arrived: 5}}

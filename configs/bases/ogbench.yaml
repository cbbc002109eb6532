# Any OGBench task, with the time scales of OGBench's HIQL. The tags are the words of its name.
task: {horizon: 25, discount: 0.99}
when:
  giant: {task: {discount: 0.995}}
  humanoidmaze: {task: {horizon: 100, discount: 0.995}}
  teleport: {task: {teleports: true}}
  scene: &short {task: {horizon: 10}}
  cube: *short
  puzzle: *short
  visual: {task: {traits: [images]}}
  powderworld: {task: {horizon: 10, traits: [images, discrete]}}

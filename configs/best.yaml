# The strongest combination found for each family of tasks, sized for a CPU. Other tasks get the quickstart's ESD.
presets: [bases/quick-esd.yaml, laptop]
model: {name: best}
evaluation: {every_steps: null}
when:
  pointmaze: &maze
    model:
      encoder: {features: 32, scale: 6}
      space: {class_path: StateSpace, blind: true}
      planner: GraphPlanner
      goals: {policy_random: 0.5}
      high: {head: GaussianHead, objective: {temperature: 0.5}}
      low: {head: GaussianHead, critic: MetricCritic, discount: 0.999}
  antmaze: *maze
  pointmaze offline:
    model: {goals: {balance: true}}
    trainer: {max_steps: 4000}
  antmaze offline:
    model: {goal: [0, 1], planner: {blend: 12}}  # the goal is its position
    size: {width: 256}
    trainer: {max_steps: 20_000}
  scene:
    model:
      goal: [19, 20, 21, 28, 32, 36, 38]  # the cube's place, both buttons, the drawer and the window
      encoder: PlainEncoder
      goals: {policy_random: 0.2}
      selector: {min_steps: 40, max_steps: 80, learn_q: true, members: 1, candidates: 8}
      high: {objective: {temperature: 0.2}}
      low: {objective: Cloning, critic: {max_steps: 25}, discount: 0.998, chunk: 4, goal_noise: 0.1}
    size: {width: 256}
    trainer: {max_steps: 40_000}

# The quickstart's ESD on mazes seen as images. It needs the extra `minigrid`.
presets: [bases/quick-esd.yaml, minigrid-maze, laptop]
model:
  name: esd-quickstart
  # Every loss trains the encoder, and that of scaled values would drown the policies'.
  network: {scale_values: false}
  # A random goal is nearly always in another level, where it cannot be reached.
  goals: {policy_random: 0, value_random: 0.1}
  high: {objective: {temperature: 0.5}}
data: {source: collect}
trainer: {max_steps: 45_000}

# Mazes as 36 x 36 images with four moves: 50 training levels, and 50 others for testing.
task: {name: minigrid-maze, family: minigrid, suite: minigrid, horizon: 3, discount: 0.95, traits: [images, discrete]}

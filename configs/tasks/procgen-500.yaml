# Procgen Maze, from HIQL's level500.npz. It trains, and has no simulator here.
task: {name: procgen-500, family: procgen, horizon: 3, traits: [images, discrete]}

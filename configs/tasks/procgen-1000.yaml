# Procgen Maze, from HIQL's level1000.npz. It trains, and has no simulator here.
task: {name: procgen-1000, family: procgen, horizon: 3, traits: [images, discrete]}

# Scores an OGBench maze between random free cells, in place of its five goals.
evaluation: {anywhere: true, episodes: 250}

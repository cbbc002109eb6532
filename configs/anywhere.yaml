# Scores an OGBench maze between random free cells, in place of its five goals.
task: {evaluation_options: {anywhere: true}}
evaluation: {episodes: 250}

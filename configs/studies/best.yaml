# `best` on collected data: the point mazes, two ant mazes and Scene.
methods: [best]
options: {data.source: collect}
runs:
  - seeds: 3
    tasks:
      - pointmaze-medium-navigate
      - pointmaze-large-navigate
      - pointmaze-giant-navigate
      - pointmaze-teleport-navigate
      - pointmaze-medium-stitch
      - pointmaze-large-stitch
      - pointmaze-giant-stitch
      - pointmaze-teleport-stitch
  - tasks: [antmaze-medium-navigate, antmaze-large-stitch]
  - {tasks: [scene-play], options: {data.episodes: 400}}

# ESD's Table 1: every offline method on every benchmark.
methods: [gcbc, hgcbc, gc-iql, por, crl, rvs-g, hiql, esd-gauss, esd]
seeds: 8
runs:
  - tasks:
      - minari-antmaze-umaze
      - minari-antmaze-umaze-diverse
      - minari-antmaze-medium-play
      - minari-antmaze-medium-diverse
      - minari-antmaze-large-play
      - minari-antmaze-large-diverse
      - d4rl-antmaze-ultra-play
      - d4rl-antmaze-ultra-diverse
      - minari-kitchen-partial
      - minari-kitchen-mixed
      - antsoccer-arena-navigate
      - antsoccer-arena-stitch
      - scene-play
      - scene-noisy
  # These three have no download: their files are to lie in the working folder.
  - {tasks: [calvin], options: {data.source: calvin.gz}}
  - {tasks: [procgen-500], options: {data.source: level500.npz}}
  - {tasks: [procgen-1000], options: {data.source: level1000.npz}}

# ESD's Figure 6: less and less data.
methods: [esd, hiql, por]
tasks: [minari-antmaze-umaze-diverse, minari-antmaze-medium-diverse, minari-antmaze-large-diverse]
seeds: 8
grid: {data.fraction: [1.0, 0.8, 0.6, 0.4, 0.2]}

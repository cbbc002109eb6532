# esd-table-1 on collected data. Does diffusion beat a Gaussian?
presets: [laptop]
options: {data.source: collect}
runs:
  - methods: [esd, esd-gauss, hiql, por, gc-iql, crl, hgcbc, gcbc, rvs-g]
    tasks: [pointmaze-medium-navigate, pointmaze-large-stitch]
    seeds: 5
  - {methods: [esd, esd-gauss], tasks: [scene-play]}

# esd-table-2 on collected data. Does weighting beat guidance?
presets: [laptop]
options: {data.source: collect}
methods: [esd, esd-bc, esd-qclf, esd-aclf]
tasks: [pointmaze-medium-navigate]
seeds: 5

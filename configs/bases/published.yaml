# Published success in percent: official data, paper size. `lit-hrl report` shows it beside a run's own.
# From Tables 1 and 3 of the ESD paper, whose figures for ESD come from its released code.
antsoccer-arena-navigate: {gcbc: 5.0, hgcbc: 4.2, gc-iql: 50.0, crl: 23.0, por: 61.7, hiql: 58.0, esd-gauss: 62.5, esd: 77.5, esd-released: 77.5}
antsoccer-arena-stitch: {gcbc: 2.0, hgcbc: 0, gc-iql: 7.0, crl: 1.0, por: 9.6, hiql: 13.0, esd-gauss: 17.1, esd: 39.6, esd-released: 39.6}
scene-play: {gcbc: 5.0, hgcbc: 6.3, gc-iql: 51.0, crl: 19.0, por: 50.0, hiql: 38.0, esd-gauss: 60.0, esd: 64.2, esd-released: 64.2,
             gc-iql-d: 49.5, por-d: 41.7, hiql-d: 57.1}
scene-noisy: {gcbc: 1.0, hgcbc: 1.7, gc-iql: 26.0, crl: 1.0, por: 17.5, hiql: 25.0, esd-gauss: 29.6, esd: 47.1, esd-released: 47.1,
              gc-iql-d: 45.0, por-d: 36.7, hiql-d: 31.3}
# From OGBench (Park et al., 2025).
pointmaze-medium-navigate: {hiql: 79}
pointmaze-large-navigate: {hiql: 58}
pointmaze-giant-navigate: {hiql: 46}
pointmaze-teleport-navigate: {hiql: 18}
pointmaze-medium-stitch: {hiql: 74}
pointmaze-large-stitch: {hiql: 13}
pointmaze-giant-stitch: {hiql: 0}
pointmaze-teleport-stitch: {hiql: 34}
antmaze-medium-navigate: {hiql: 96}
antmaze-large-navigate: {hiql: 91}
antmaze-giant-navigate: {hiql: 65}
antmaze-medium-stitch: {hiql: 94}
antmaze-large-stitch: {hiql: 67}
antmaze-giant-stitch: {hiql: 2}
cube-single-play: {hiql: 15}
# From HIGL (Kim et al., 2021), at 1M steps.
ant-u-sparse: {higl: 65, hrac: 18}

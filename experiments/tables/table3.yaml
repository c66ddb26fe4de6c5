title: Table III of the pair-training paper
kind: msld
settings: [data.sources=auto]
rows:
  - music
  - mlp-gcc-planar
  - gcc-phat-sm-planar
  - deepgcc-planar
  - hifta-planar
  - hifta-small-planar
  - beamvote
columns: [planar-measured]
headings: {planar-measured: measured responses, sslr: SSLR, dcase2021: DCASE2021, tut-ca: TUT-CA}
published_measures: [mae_deg, acc_percent, mae_1_deg, acc_1_percent, mae_2_deg, acc_2_percent]
published:
  music: {planar-measured: [11.68, 78.02, 6.74, 79.61, 13.99, 77.27]}
  mlp-gcc-planar: {planar-measured: [18.49, 63.08, 17.87, 64.95, 18.80, 62.14]}
  gcc-phat-sm-planar: {planar-measured: [15.19, 62.72, 14.57, 65.70, 15.49, 61.22]}
  deepgcc-planar: {planar-measured: [11.02, 68.42, 9.33, 71.68, 11.86, 77.27]}
  hifta-planar: {planar-measured: [6.19, 88.67, 4.94, 91.5, 6.82, 87.26]}
notes:
  - The paper's rooms and measured responses are not public, so its figures are no direct comparison.
  - GCC-PHAT-SM is a stand-in; its layers are not published.
profiles:
  smoke: {test_scenes: 2, test_recordings: 2}
  quick: {test_scenes: 40, test_recordings: 20}
  paper: {test_scenes: 1800}

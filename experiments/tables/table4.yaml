title: Table IV of the pair-training paper
kind: seld
settings: [data.sources=auto]
rows: [seldnet, deepgcc-seld, hifta-seld, hifta-small-seld, depths]
groups:
  depths: [hifta-seld-depth-1, hifta-seld-depth-3, hifta-seld, hifta-seld-depth-7, hifta-seld-depth-9]
columns: [events-measured]
headings: {events-measured: measured responses, sslr: SSLR, dcase2021: DCASE2021, tut-ca: TUT-CA}
published_measures: [er, f_percent, le_deg, lr_percent, seld]
published:
  seldnet: {events-measured: [0.67, 47.92, 28.77, 66.21, 0.42]}
  deepgcc-seld: {events-measured: [0.89, 18.88, 18.57, 19.18, 0.65]}
  hifta-seld: {events-measured: [0.45, 69.79, 11.90, 73.43, 0.27]}
notes:
  - The paper's rooms and measured responses are not public, so its figures are no direct comparison.
profiles:
  smoke: {timing_s: 0, test_scenes: 2, test_recordings: 2}
  quick: {timing_s: 1, test_scenes: 30, test_recordings: 20}
  paper: {test_scenes: 1800}

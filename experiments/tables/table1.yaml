title: Table I of the pair-training paper
kind: msld
settings: [data.sources=auto]
rows:
  - mlp-gcc
  - gcc-phat-sm
  - deepgcc
  - hifta-no-mlfb
  - hifta
  - hifta-tdoa
  - hifta-small-pepper
  - hifta-small-pepper-scratch
  - beamvote
columns: [sslr]
headings: {sslr: SSLR, dcase2021: DCASE2021, tut-ca: TUT-CA}
published_measures: [mae_deg, acc_percent, mae_1_deg, acc_1_percent, mae_2_deg, acc_2_percent]
published:
  mlp-gcc: {sslr: [9.65, 81.82, 9.46, 86.35, 10.16, 69.74]}
  gcc-phat-sm: {sslr: [7.41, 83.02, 6.88, 88.08, 8.84, 69.59]}
  deepgcc: {sslr: [7.16, 84.63, 6.75, 89.12, 8.25, 72.66]}
  hifta-no-mlfb: {sslr: [3.20, 93.95, 3.11, 95.19, 3.42, 90.64]}
  hifta: {sslr: [2.84, 94.94, 2.81, 95.91, 2.92, 92.34]}
  hifta-tdoa: {sslr: [12.01, 81.63, 7.44, 88.95, 24.19, 62.13]}
notes:
  - GCC-PHAT-SM is a stand-in; its layers are not published.
profiles:
  smoke: {test_scenes: 2, test_recordings: 2}
  quick: {test_scenes: 40, test_recordings: 20}
  paper: {test_scenes: 1800}

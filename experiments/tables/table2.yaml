title: Table II of the pair-training paper
kind: msld
settings: [data.sources=auto]
rows: [hifta-sslr, hifta-sslr-dcase, hifta]
columns: [sslr]
headings: {sslr: SSLR, dcase2021: DCASE2021, tut-ca: TUT-CA}
published_measures: [mae_deg, acc_percent, precision_percent, recall_percent]
published:
  hifta-sslr: {sslr: [3.53, 91.27, 85.51, 86.45]}
  hifta-sslr-dcase: {sslr: [2.97, 93.63, 87.84, 88.94]}
  hifta: {sslr: [2.84, 94.94, 90.38, 89.95]}
notes:
  - The row HiFTA+MLFB takes its step 1 from SSLR, DCASE2021 and TUT-CA.
profiles:
  smoke: {test_scenes: 2, test_recordings: 2}
  quick: {test_scenes: 40, test_recordings: 20}
  paper: {test_scenes: 1800}

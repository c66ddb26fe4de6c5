extends: srp-phat-paper
label: MUSIC, paper's setting
model:
  name: music
  options: {bins_per_band: 1}

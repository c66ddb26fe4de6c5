extends: hifta-tdoa
label: HiFTA+MLFB, step 1 on SSLR and DCASE2021
training:
  stages:
    - {scenes: {sslr: 58, dcase2021: 30}, validation: sslr, rate: 1e-3, weight_decay: 0}
profiles:
  paper:
    training: {scenes_per_epoch: 88_000}

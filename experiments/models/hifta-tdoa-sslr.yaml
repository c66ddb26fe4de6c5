extends: hifta-tdoa
label: HiFTA+MLFB, step 1 on SSLR
training:
  stages:
    - {scenes: {sslr: 1}, validation: sslr, rate: 1e-3, weight_decay: 0}
profiles:
  paper:
    training: {scenes_per_epoch: 58_000}

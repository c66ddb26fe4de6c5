extends: hifta-seld
label: HiFTA+MLFB, depth 7
model:
  options:
    network: {depth: 7}
profiles:
  quick:
    training: {scenes_per_epoch: 16}

extends: hifta-seld
label: HiFTA+MLFB, depth 3
model:
  options:
    network: {depth: 3}
profiles:
  quick:
    training: {scenes_per_epoch: 16}

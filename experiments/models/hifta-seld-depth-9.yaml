extends: hifta-seld
label: HiFTA+MLFB, depth 9
model:
  options:
    network: {depth: 9}
profiles:
  quick:
    training: {scenes_per_epoch: 16}

extends: hifta-seld
label: HiFTA+MLFB, depth 1
model:
  options:
    network: {depth: 1}
profiles:
  quick:
    training: {scenes_per_epoch: 16}

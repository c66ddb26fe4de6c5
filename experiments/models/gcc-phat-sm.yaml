extends: mlp-gcc
label: GCC-PHAT-SM (stand-in)
model:
  options:
    network: {name: masked-gcc}
profiles:
  quick:
    training: {scenes_per_epoch: 128}

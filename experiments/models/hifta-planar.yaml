extends: hifta
recipe: planar
label: HiFTA+MLFB
profiles:
  quick:
    training: {scenes_per_epoch: 8, batch_size: 2, validation_scenes: 2}

extends: hifta-small-pepper
recipe: planar
label: Reduced HiFTA
profiles:
  quick:
    training: {scenes_per_epoch: 192, batch_size: 4}

extends: neural-srp
recipe: warm
label: Neural-SRP, warm-start variant
model: {weights: neural-srp}
training: {epochs: 41, decay_share: 0.439, batch_size: 8, scenes_per_epoch: 1024, validation_scenes: 18}
profiles:
  smoke:
    training: {epochs: 6, batch_size: 2, scenes_per_epoch: 2, validation_scenes: 2}

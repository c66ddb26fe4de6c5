extends: unet-srp
recipe: warm
label: Unet-SRP, warm-start variant
model: {weights: unet-srp}
training: {epochs: 42, decay_share: 0.5}
profiles:
  smoke:
    training: {epochs: 6}

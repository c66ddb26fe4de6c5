extends: gi-doaenet-pm
recipe: warm
label: GI-DOAEnet (PM), warm-start variant
model: {weights: gi-doaenet}
training: {epochs: 25, decay_share: 0.4}
profiles:
  smoke:
    training: {epochs: 6}

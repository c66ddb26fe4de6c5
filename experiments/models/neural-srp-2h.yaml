extends: neural-srp-warm
recipe: two-core-hours
label: Neural-SRP, warm start on one core
training:
  batch_size: 2  # every pair is an image: 8 scenes of 12 microphones take over 20 GB
  validation_scenes: 18  # the recipe's 45 would take half an hour
profiles:
  smoke:
    training: {validation_scenes: 2}

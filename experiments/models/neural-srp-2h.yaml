extends: neural-srp-warm
recipe: two-core-hours
label: Neural-SRP, warm start on one core
training:
  rate_factor: 3
  validation_scenes: 18  # the recipe's 45 would take half an hour
profiles:
  smoke:
    training: {validation_scenes: 2}

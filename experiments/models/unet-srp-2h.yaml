extends: unet-srp-warm
recipe: two-core-hours
label: Unet-SRP, warm start on one core

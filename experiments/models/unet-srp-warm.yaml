extends: unet-srp
recipe: warm
label: Unet-SRP, warm-start variant

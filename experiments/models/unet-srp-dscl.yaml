extends: unet-srp
label: Unet-SRP w/ DSCL
training:
  stages:
    - {scenes: {dynamic: 1}, validation: dynamic, rate: 1e-3, weight_decay: 1e-6}

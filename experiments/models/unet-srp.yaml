label: Unet-SRP w/ DSCL & MSGL
model:
  name: unet-srp
profiles:
  quick:
    training: {scenes_per_epoch: 16, batch_size: 4}
  smoke:
    model: {options: {width: 16}}

label: Neural-SRP w/ DSCL & MSGL
model:
  name: neural-srp
training: {batch_size: 1}
profiles:
  quick:
    training: {scenes_per_epoch: 1, validation_scenes: 2}
  smoke:
    model: {options: {width: 8}}

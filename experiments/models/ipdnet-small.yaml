# Narrow enough to show on a CPU that it learns.
extends: ipdnet
label: IPDnet, width 16
model:
  options: {width: 16, dropout: 0}
data:
  sets:
    mild: {channels: [4]}
training:
  epochs: 4
  scenes_per_epoch: 256
  validation_scenes: 32
  batch_size: 2
  stages:
    - {scenes: {mild: 1}, validation: mild, rate: 5e-3, weight_decay: 0}
  optimizer: soap
  plateau_factor: 1
  decay_share: 0.5
profiles:
  smoke:
    training: {epochs: 1, scenes_per_epoch: 2, validation_scenes: 2}

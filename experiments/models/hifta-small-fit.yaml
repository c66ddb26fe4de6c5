# What `fit-array` trains: step 2 from the shipped reduced HiFTA, with a loss that learns sooner.
label: Reduced HiFTA
model:
  name: pair-doa
  options:
    array: pepper
    width: 256
    offset: -4
    network: {name: hifta, depth: 3, frame_width: 192, head_size: 16, dropout: 0}
data:
  sources: auto
  scenes: {array: pepper, duration_s: 1}
training:
  start_from: hifta-small
  epochs: 6
  scenes_per_epoch: 1024
  validation_scenes: 64
  batch_size: 8
  stages:
    - {scenes: {own-array: 1}, validation: own-array, rate: 1e-3, weight_decay: 0.02}
  first_beamwidths_deg: [10]
  last_beamwidth_deg: 5
  narrowing_epochs: [0, 3]
  loss: {bce: 10, softmax: 1}
  voiced_share: 0.5
  optimizer: soap
  warmup_steps: 10
  plateau_factor: 1
  decay_share: 0.7
  keep: last
profiles:
  paper:
    training: {epochs: 25, scenes_per_epoch: 18_000, batch_size: 64}
  smoke:
    training: {epochs: 1, scenes_per_epoch: 2, batch_size: 2, validation_scenes: 2, optimizer: adam}

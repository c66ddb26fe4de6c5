# BeamVote's first run: short scenes at a constant rate.
label: BeamVote, first run
model:
  name: beamvote
data:
  scenes: {duration_s: 3}
training:
  epochs: 13
  scenes_per_epoch: 1536
  validation_scenes: 108
  batch_size: 8
  stages:
    - scenes: {dynamic-hard: 0.52, realistic: 0.47, realistic-large: 0.01}
      validation: dynamic
      rate: 3e-3
      weight_decay: 0.02
  first_beamwidths_deg: [10]
  last_beamwidth_deg: 3.5
  narrowing_epochs: [0, 12]
  loss: {bce: 10, softmax: 1, elevation: 0.1}
  optimizer: soap
  warmup_steps: 40
  plateau_factor: 1
  keep: last
profiles:
  smoke:
    model: {options: {width: 8, trust: 8, memory: 8}}
    data: {scenes: {duration_s: 0.75}}
    training: {epochs: 2, scenes_per_epoch: 4, batch_size: 2, validation_scenes: 2}

# BeamVote's third run: the same scenes, for longer and in larger batches.
# Tables score its shipped weights; `train` makes new ones, after the first two runs.
extends: beamvote-second
label: BeamVote
model:
  weights: beamvote
training:
  start_from: beamvote-second
  epochs: 23
  scenes_per_epoch: 4096
  validation_scenes: 54
  batch_size: 16
  rate_factor: 0.7
  decay_share: 0.521
profiles:
  smoke:
    training: {epochs: 1, scenes_per_epoch: 4, batch_size: 2, validation_scenes: 2}

# BeamVote's third run, on a GPU.
extends: beamvote
label: BeamVote, third run
training:
  start_from: beamvote
  scenes_per_epoch: 4096
  validation_scenes: 54
  batch_size: 16
  rate_factor: 0.7
profiles:
  smoke:
    training: {epochs: 1, scenes_per_epoch: 4, batch_size: 2, validation_scenes: 2}

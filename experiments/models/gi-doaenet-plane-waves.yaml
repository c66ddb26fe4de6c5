# A check that the network finds phase differences at all: 600 steps on one array, with no room.
extends: gi-doaenet-pm
label: GI-DOAEnet (PM) on plane waves
training:
  epochs: 6
  scenes_per_epoch: 1600
  validation_scenes: 64
  batch_size: 16
  stages:
    - {scenes: {plane-waves-fixed: 1}, validation: plane-waves-fixed, rate: 1e-3, weight_decay: 0}
  last_beamwidth_deg: null
profiles:
  smoke:
    training: {epochs: 1, scenes_per_epoch: 2, batch_size: 2, validation_scenes: 2}

# The warm-start recipe, scaled to a budget of processor time: 20 epochs of 6 minutes.
extends: warm
machine: {accelerator: cpu, precision: float32, workers: 0}
data:
  sets:
    short: {duration_s: 2, turn_s: [1, 2]}
training:
  core_hours: 2
  epochs: 20
  scenes_per_epoch: 131072  # only the pool that each epoch shuffles
  validation_scenes: 45
  batch_size: 8
  stage_starts: [0, 1, 3, 5, 8, 11]
  narrowing_epochs: [3, 14]
profiles:
  smoke:
    data: {sets: {short: {duration_s: 0.4}}}
    training: {core_hours: 2e-4, epochs: 6, scenes_per_epoch: 2, batch_size: 2, validation_scenes: 2, stage_starts: [0, 1, 2, 3, 4, 5]}

# Every code path, as fast as possible. The figures mean nothing.
data:
  scenes: {duration_s: 0.75}
training:
  epochs: 3
  scenes_per_epoch: 2
  batch_size: 2
  validation_scenes: 2
  stage_starts: [0, 1, 2]
  narrowing_epochs: [0, 2]

# True architectures and a shortened curriculum. Each model's file sets its scenes an epoch.
training:
  epochs: 5
  scenes_per_epoch: 32
  validation_scenes: 6
  stage_starts: [0, 1, 2]
  narrowing_epochs: [2, 4]

# Pair training. 84 clips of four microphones make the 500 or so pairs of the authors' step.
data:
  sources: auto
  scenes: {duration_s: 1}
training:
  epochs: 50
  scenes_per_epoch: 196_000
  batch_size: 84
  stages:
    - {scenes: {sslr: 58, dcase2021: 30, tut-ca: 108}, validation: sslr, rate: 1e-3, weight_decay: 0}
  voiced_share: 0.5
  clip_norm: 0
  plateau_factor: 1
  keep: last
profiles:
  quick:
    training: {epochs: 1, scenes_per_epoch: 36, batch_size: 3, validation_scenes: 4}
  smoke:
    training: {epochs: 1, scenes_per_epoch: 2, batch_size: 2}

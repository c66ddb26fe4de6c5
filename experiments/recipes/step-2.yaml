# Geometry-aware training, on Pepper's array. A beamwidth of 2.385 degrees is exp(-d² / 0.005).
data:
  sources: auto
  scenes: {duration_s: 1}
training:
  epochs: 25
  scenes_per_epoch: 58_000
  batch_size: 64
  stages:
    - {scenes: {sslr: 1}, validation: sslr, rate: 1e-3, weight_decay: 0}
  first_beamwidths_deg: [2.385]
  last_beamwidth_deg: null
  loss: {bce: 0, mse: 1}
  voiced_share: 0.5
  clip_norm: 0
  plateau_factor: 1
  keep: last
profiles:
  quick:
    training: {epochs: 1, scenes_per_epoch: 32, batch_size: 4, validation_scenes: 4}
  smoke:
    training: {epochs: 1, scenes_per_epoch: 2, batch_size: 2}

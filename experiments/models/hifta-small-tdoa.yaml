# Step 1 for a reduced HiFTA, on simulated pairs alone.
label: Reduced HiFTA, step 1
model:
  name: pair-tdoa
  weights: hifta-small
  options:
    network: {name: hifta, depth: 3, frame_width: 192, head_size: 16, dropout: 0}
training:
  epochs: 16
  scenes_per_epoch: 4096
  validation_scenes: 36
  batch_size: 16
  stages:
    - {scenes: {pairs-plane-waves: 1}, validation: pairs-speech, rate: 2e-3, weight_decay: 0.02}
    - {scenes: {pairs-speech: 0.7, pairs-events: 0.3}, validation: pairs-speech, rate: 2e-3, weight_decay: 0.02}
  stage_starts: [0, 2]
  voiced_share: 0.5
  loss: {bce: 100, softmax: 1}
  optimizer: soap
  soap_longest_side: 1600
  warmup_steps: 40
  plateau_factor: 1
  decay_share: 0.5
  keep: last
profiles:
  smoke:
    training: {epochs: 3, scenes_per_epoch: 2, batch_size: 2, validation_scenes: 2, optimizer: adam}

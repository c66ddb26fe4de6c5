# A variant of the paper's recipe for small budgets: plane waves on one array, then more arrays
# and rooms by degrees; SOAP; a loss that also rewards pointing; and a rate that ends at zero.
training:
  epochs: 40
  scenes_per_epoch: 4096
  validation_scenes: 36
  batch_size: 16
  stages:
    - {scenes: {plane-waves-fixed: 1}, validation: plain, rate: 3e-3, weight_decay: 0.02}
    - {scenes: {plane-waves-4: 1}, validation: plain, rate: 3e-3, weight_decay: 0.02}
    - {scenes: {plane-waves: 1}, validation: plain, rate: 3e-3, weight_decay: 0.02}
    - {scenes: {plane-waves: 0.2, mild: 0.8}, validation: plain, rate: 3e-3, weight_decay: 0.02}
    - {scenes: {mild: 0.4, short: 0.6}, validation: plain, rate: 3e-3, weight_decay: 0.02}
    - {scenes: {short: 1}, validation: plain, rate: 3e-3, weight_decay: 0.02}
  stage_starts: [0, 2, 4, 6, 9, 12]
  first_beamwidths_deg: [16, 10, 8]
  last_beamwidth_deg: 4
  narrowing_epochs: [4, 16]
  loss: {bce: 10, softmax: 1}
  optimizer: soap
  soap_longest_side: 1600
  clip_norm: 1
  warmup_steps: 40
  plateau_factor: 1
  lowest_rate: 0
  decay_share: 0.5
  keep: last
data:
  sets:
    plain: {}  # Table III, with the array of `data.scenes`
profiles:
  smoke:
    data: {sets: {mild: {duration_s: 0.4}, short: {duration_s: 0.4}}}
    training: {epochs: 6, scenes_per_epoch: 2, batch_size: 2, validation_scenes: 2, stage_starts: [0, 1, 2, 3, 4, 5]}

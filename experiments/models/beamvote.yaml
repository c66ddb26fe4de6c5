# BeamVote's second run: longer scenes, and a rate that falls to zero. Tables score its shipped weights.
extends: beamvote-base
label: BeamVote
model:
  weights: beamvote
data:
  scenes: {duration_s: 4}
training:
  start_from: beamvote-base
  epochs: 20
  stages:
    - scenes: {dynamic-hard: 0.5, realistic: 0.45, realistic-long: 0.04, realistic-large: 0.01}
      validation: dynamic
      rate: 2.5e-3
      weight_decay: 0.02
  first_beamwidths_deg: [3.5]
  decay_share: 1
profiles:
  smoke:
    data: {scenes: {duration_s: 0.75}}
    training: {epochs: 1}

# BeamVote's second run: more kinds of scene, and a rate that falls to zero.
extends: beamvote-base
label: BeamVote, second run
data:
  scenes: {duration_s: 4}
  sets:
    realistic: {duration_s: 3, hum_share: 0.03}
    realistic-clean: {duration_s: 3}
training:
  start_from: beamvote-base
  epochs: 27
  stages:
    - scenes:
        dynamic-hard: 0.49
        realistic: 0.38
        realistic-clean: 0.09
        realistic-long: 0.03
        realistic-large: 0.01
      validation: dynamic
      rate: 3e-3
      weight_decay: 0.02
  first_beamwidths_deg: [3.5]
  decay_share: 1
profiles:
  smoke:
    data: {scenes: {duration_s: 0.75}}
    training: {epochs: 1, scenes_per_epoch: 4, batch_size: 2, validation_scenes: 2}

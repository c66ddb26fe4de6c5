extends: hifta-small-fit
label: Reduced HiFTA
training:
  stages:
    - {scenes: {sslr: 1}, validation: sslr, rate: 1e-3, weight_decay: 0.02}
profiles:
  quick:
    training: {epochs: 2, scenes_per_epoch: 512, validation_scenes: 16, first_beamwidths_deg: [6]}

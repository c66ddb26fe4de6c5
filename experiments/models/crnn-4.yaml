label: CRNN-4
model:
  name: crnn
  options: {array: respeaker_usb_4mic}
training:
  stages:
    - {scenes: {respeaker: 1}, validation: respeaker, rate: 1e-3, weight_decay: 1e-6}
  clip_norm: 5
  lowest_rate: 1e-4
profiles:
  quick:
    training: {scenes_per_epoch: 4, batch_size: 2, validation_scenes: 4}
  smoke:
    model: {options: {filters: 4, width: 16}}

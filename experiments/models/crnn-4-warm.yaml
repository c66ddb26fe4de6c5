extends: crnn-4
recipe: warm
label: CRNN-4, warm-start variant
data:
  scenes: {array: respeaker_usb_4mic}
model:
  weights: crnn-4
  options: {ceiling: 2}
training: {epochs: 30, decay_share: 0.4}
profiles:
  smoke:
    training: {epochs: 6}

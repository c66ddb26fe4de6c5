extends: crnn-4
recipe: warm
label: CRNN-4, warm-start variant
data:
  scenes: {array: respeaker_usb_4mic}

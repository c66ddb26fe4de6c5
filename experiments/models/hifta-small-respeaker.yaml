extends: hifta-small-fit
label: Reduced HiFTA for ReSpeaker
model:
  options: {array: respeaker_usb_4mic}
data:
  scenes: {array: respeaker_usb_4mic}

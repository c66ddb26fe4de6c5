extends: hifta
label: HiFTA
model:
  options:
    network: {mlfb: false}

extends: hifta-small-pepper
recipe: seld
label: Reduced HiFTA
model:
  name: pair-seld
  options: {offset: 0}

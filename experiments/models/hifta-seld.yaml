extends: hifta
recipe: seld
label: HiFTA+MLFB
model: {name: pair-seld}

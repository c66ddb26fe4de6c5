extends: deepgcc
recipe: seld
label: DeepGCC
model: {name: pair-seld}

extends: deepgcc
recipe: planar
label: DeepGCC

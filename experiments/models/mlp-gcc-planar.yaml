extends: mlp-gcc
recipe: planar
label: MLP-GCC

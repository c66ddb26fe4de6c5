extends: gcc-phat-sm
recipe: planar
label: GCC-PHAT-SM (stand-in)

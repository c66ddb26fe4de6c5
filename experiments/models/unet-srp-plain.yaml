# One output, with a fixed narrow label.
extends: unet-srp-dscl
label: Unet-SRP
training:
  first_beamwidths_deg: [2.5]

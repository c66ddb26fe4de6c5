# One output, with a fixed narrow label.
extends: neural-srp-dscl
label: Neural-SRP
training:
  first_beamwidths_deg: [2.5]

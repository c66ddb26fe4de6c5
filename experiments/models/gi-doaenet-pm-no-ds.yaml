extends: gi-doaenet-pm
label: GI-DOAEnet (PM) w/o deep supervision
training:
  first_beamwidths_deg: [16]

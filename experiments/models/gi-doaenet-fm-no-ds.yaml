extends: gi-doaenet-fm
label: GI-DOAEnet (FM) w/o deep supervision
training:
  first_beamwidths_deg: [16]

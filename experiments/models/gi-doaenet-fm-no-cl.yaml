extends: gi-doaenet-fm
label: GI-DOAEnet (FM) w/o curriculum learning
training:
  last_beamwidth_deg: null

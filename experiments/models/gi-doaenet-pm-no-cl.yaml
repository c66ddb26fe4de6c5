extends: gi-doaenet-pm
label: GI-DOAEnet (PM) w/o curriculum learning
training:
  last_beamwidth_deg: null

# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ learned cartesian coordinates, w/o curriculum
model:
  options: {encoding: linear-cartesian}
training:
  last_beamwidth_deg: null

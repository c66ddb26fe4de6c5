# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ learned spherical coordinates
model:
  options: {encoding: linear-spherical}

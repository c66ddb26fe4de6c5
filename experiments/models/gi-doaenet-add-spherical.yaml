# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ added spherical coordinates
model:
  options: {encoding: add-spherical}

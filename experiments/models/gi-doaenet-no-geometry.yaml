# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/o geometry
model:
  options: {encoding: none}

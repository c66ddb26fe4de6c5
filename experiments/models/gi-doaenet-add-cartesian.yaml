# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ added cartesian coordinates
model:
  options: {encoding: add-cartesian}

# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ three fixed narrow labels
training:
  first_beamwidths_deg: [2.5, 2.5, 2.5]

# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ one fixed narrow label
training:
  first_beamwidths_deg: [2.5]

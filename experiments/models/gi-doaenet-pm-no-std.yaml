extends: gi-doaenet-pm
label: GI-DOAEnet (PM) w/o deviation in CWSA
model:
  options: {cwsa_deviation: false}

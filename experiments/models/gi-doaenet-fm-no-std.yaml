extends: gi-doaenet-fm
label: GI-DOAEnet (FM) w/o deviation in CWSA
model:
  options: {cwsa_deviation: false}

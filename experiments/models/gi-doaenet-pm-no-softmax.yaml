extends: gi-doaenet-pm
label: GI-DOAEnet (PM) w/o softmax in CWSA
model:
  options: {cwsa_softmax: false}

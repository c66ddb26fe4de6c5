extends: gi-doaenet-fm
label: GI-DOAEnet (FM) w/o softmax in CWSA
model:
  options: {cwsa_softmax: false}

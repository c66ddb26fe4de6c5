extends: gi-doaenet-pm
label: GI-DOAEnet (FM)
model:
  options: {encoding: FM}

extends: gi-doaenet-fm
label: GI-DOAEnet (FM) w/ magnitude and phase
model:
  options: {polar_input: true}

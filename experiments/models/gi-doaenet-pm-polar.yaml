extends: gi-doaenet-pm
label: GI-DOAEnet (PM) w/ magnitude and phase
model:
  options: {polar_input: true}

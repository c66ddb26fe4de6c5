extends: gi-doaenet-pm
label: GI-DOAEnet (PM) w/ fixed rate and decay
training:
  stages:
    - {scenes: {respeaker: 1}, validation: respeaker, rate: 1e-3, weight_decay: 1e-6}
    - {scenes: {dynamic-4: 1}, validation: dynamic-4, rate: 1e-3, weight_decay: 1e-6}
    - {scenes: {dynamic: 1}, validation: dynamic, rate: 1e-3, weight_decay: 1e-6}

# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ weight decay 1e-4 throughout
training:
  stages:
    - {scenes: {respeaker: 1}, validation: respeaker, rate: 1e-3, weight_decay: 1e-4}
    - {scenes: {dynamic-4: 1}, validation: dynamic-4, rate: 1e-3, weight_decay: 1e-4}
    - {scenes: {dynamic: 1}, validation: dynamic, rate: 1e-3, weight_decay: 1e-4}

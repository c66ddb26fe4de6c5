# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/ stage 3 only
training:
  stages:
    - {scenes: {dynamic: 1}, validation: dynamic, rate: 1e-3, weight_decay: 1e-6}

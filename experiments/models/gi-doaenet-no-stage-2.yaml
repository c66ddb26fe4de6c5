# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/o stage 2
training:
  stages:
    - {scenes: {respeaker: 1}, validation: respeaker, rate: 2.5e-4, weight_decay: 1e-4}
    - {scenes: {dynamic: 1}, validation: dynamic, rate: 1e-3, weight_decay: 1e-6}

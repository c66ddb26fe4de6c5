# Section V-B reports that this variant fails.
extends: gi-doaenet-pm
label: GI-DOAEnet w/o softmax and deviation in CWSA
model:
  options: {cwsa_softmax: false, cwsa_deviation: false}

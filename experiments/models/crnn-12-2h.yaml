extends: crnn-12-warm
recipe: two-core-hours
label: CRNN-12, warm start on one core

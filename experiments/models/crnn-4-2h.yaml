extends: crnn-4-warm
recipe: two-core-hours
label: CRNN-4, warm start on one core

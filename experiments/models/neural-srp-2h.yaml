extends: neural-srp-warm
recipe: two-core-hours
label: Neural-SRP, warm start on one core

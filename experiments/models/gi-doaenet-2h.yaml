extends: gi-doaenet-pm
recipe: two-core-hours
label: GI-DOAEnet (PM), warm start on one core

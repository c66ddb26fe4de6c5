extends: gi-doaenet-pm
recipe: warm
label: GI-DOAEnet (PM), warm-start variant

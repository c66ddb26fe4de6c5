# Needs `ssl-bench download gi-doaenet`.
label: GI-DOAEnet (PM), the authors' weights
model:
  name: gi-doaenet
  weights: "{root}/GI-DOAEnet/GI_DOAEnet_PM.tar"

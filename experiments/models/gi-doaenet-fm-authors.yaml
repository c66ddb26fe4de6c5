# Needs `ssl-bench download gi-doaenet`.
label: GI-DOAEnet (FM), the authors' weights
model:
  name: gi-doaenet
  weights: "{root}/GI-DOAEnet/GI_DOAEnet_FM.tar"

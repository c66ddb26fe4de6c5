label: GRU on SRP maps
model:
  name: my_method.MapGru
  options: {width: 64}
training:
  first_beamwidths_deg: [16]  # one for each supervised output

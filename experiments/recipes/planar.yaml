# Step 2 for Table III, on five hours of scenes.
model:
  options: {array: planar8_micpairtrain}
training:
  stages:
    - {scenes: {planar-train: 1}, validation: planar-train, rate: 1e-3, weight_decay: 0}
profiles:
  paper:
    training: {scenes_per_epoch: 18_000}

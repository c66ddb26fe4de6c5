# Step 2 for Table IV, on five hours of scenes.
model:
  options: {array: respeaker_micpairtrain}
training:
  stages:
    - {scenes: {events-train: 1}, validation: events-train, rate: 1e-3, weight_decay: 0}
profiles:
  paper:
    training: {scenes_per_epoch: 18_000}

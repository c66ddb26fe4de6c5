label: IPDnet
model:
  name: ipdnet
training:
  stages:
    - {scenes: {dynamic: 1}, validation: dynamic, rate: 5e-4, weight_decay: 0}
  voiced_share: 0.25
profiles:
  quick:
    training: {epochs: 2, scenes_per_epoch: 1, batch_size: 1, validation_scenes: 1}
  smoke:
    model: {options: {width: 4}}

label: GI-DOAEnet (PM)
model:
  name: gi-doaenet
  options: {encoding: PM}
profiles:
  quick:
    training: {scenes_per_epoch: 8, batch_size: 4}
  smoke:
    model: {options: {width: 16, blocks: 1}}

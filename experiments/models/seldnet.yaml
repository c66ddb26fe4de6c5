recipe: [step-2, seld]
label: SELDnet
model: {name: seldnet}
profiles:
  paper:
    training: {batch_size: 256}
  quick:
    training: {scenes_per_epoch: 512, batch_size: 8}
  smoke:
    model: {options: {filters: 4, width: 8}}

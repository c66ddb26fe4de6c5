recipe: step-2
label: MLP-GCC
model:
  name: pair-doa
  options:
    array: pepper
    network: {name: gcc}
profiles:
  paper:
    training: {epochs: 10, batch_size: 26}  # 260 frames
  quick:
    training: {scenes_per_epoch: 512, batch_size: 8}
  smoke:
    model: {options: {width: 8}}

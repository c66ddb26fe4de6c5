recipe: step-2
label: HiFTA+MLFB
model:
  name: pair-doa
  options:
    array: pepper
    network: {name: hifta}
training: {start_from: hifta-tdoa}
profiles:
  smoke:
    model: {options: {width: 8, network: {depth: 1, banks: 2, patch_width: 8, frame_width: 16, head_size: 16, features: 8}}}

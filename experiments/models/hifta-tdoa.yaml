recipe: step-1
label: HiFTA+MLFB without step 2
model:
  name: pair-tdoa
  options:
    network: {name: hifta}
profiles:
  smoke:
    model: {options: {network: {depth: 1, banks: 2, patch_width: 8, frame_width: 16, head_size: 16, features: 8}}}

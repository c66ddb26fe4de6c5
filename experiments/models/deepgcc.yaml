recipe: step-2
label: DeepGCC
model:
  name: pair-doa
  options:
    array: pepper
    network: {name: deep-gcc}
training: {start_from: deepgcc-tdoa}
profiles:
  smoke:
    model: {options: {width: 8}}

recipe: step-1
label: DeepGCC without step 2
model:
  name: pair-tdoa
  options:
    network: {name: deep-gcc}
training: {rate_factor: 0.1}

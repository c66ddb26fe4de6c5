extends: crnn-12
recipe: warm
label: CRNN-12, warm-start variant
data:
  scenes: {array: nao_benchmark2}
  sets:
    plane-waves-fixed: {array: nao_benchmark2}
model:
  weights: crnn-12
  options: {ceiling: 2}
training: {epochs: 28, decay_share: 0.392}
profiles:
  smoke:
    training: {epochs: 6}

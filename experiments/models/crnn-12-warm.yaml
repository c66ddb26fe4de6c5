extends: crnn-12
recipe: warm
label: CRNN-12, warm-start variant
data:
  scenes: {array: nao_benchmark2}
  sets:
    plane-waves-fixed: {array: nao_benchmark2}
model:
  options: {ceiling: 2}

extends: crnn-4
label: CRNN-12
model:
  options: {array: nao_benchmark2}
training:
  stages:
    - {scenes: {nao: 1}, validation: nao, rate: 1e-3, weight_decay: 1e-6}

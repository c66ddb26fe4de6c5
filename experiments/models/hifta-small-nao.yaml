extends: hifta-small-fit
label: Reduced HiFTA for NAO
model:
  options: {array: nao_benchmark2}
data:
  scenes: {array: nao_benchmark2}

# How much do the position encoding and the labels' widths matter?
program: ssl-bench
command: ["${env}", "${program}", train, gi-doaenet-pm, wandb.enabled=true, "${args_no_hyphens}"]
method: grid
metric: {name: val/mae_deg, goal: minimize}
parameters:
  model.options.encoding: {values: [PM, FM]}
  training.first_beamwidths_deg: {values: [[16, 6, 2.5], [32, 16, 6]]}

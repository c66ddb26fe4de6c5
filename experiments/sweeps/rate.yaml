# Which rate, decay and clipping suit GI-DOAEnet's last stage?
program: ssl-bench
command: ["${env}", "${program}", train, gi-doaenet-pm, wandb.enabled=true, "${args_no_hyphens}"]
method: random
run_cap: 12
metric: {name: val/mae_deg, goal: minimize}
parameters:
  training.stages.2.rate: {distribution: log_uniform_values, min: 1.0e-4, max: 3.0e-3}
  training.stages.2.weight_decay: {values: [0.0, 1.0e-6, 1.0e-5]}
  training.clip_norm: {values: [0.5, 1.0, 5.0]}

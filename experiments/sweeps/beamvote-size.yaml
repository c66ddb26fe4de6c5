# BeamVote's width and number of cells, on short runs.
program: ssl-bench
command:
  - ${env}
  - ${program}
  - train
  - beamvote-base
  - wandb.enabled=true
  - training.epochs=4
  - training.decay_share=0.5
  - ${args_no_hyphens}
method: grid
metric: {name: val/mae_deg, goal: minimize}
parameters:
  model.options.cells: {values: [18, 36]}
  model.options.width: {values: [32, 64, 96]}

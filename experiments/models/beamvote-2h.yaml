extends: beamvote-base
recipe: two-core-hours
label: BeamVote, warm start on one core
data:
  scenes: {duration_s: 4}
profiles:
  smoke:
    data: {scenes: {duration_s: 0.75}}

extends: beamvote-base
recipe: two-core-hours
label: BeamVote, 2 core-hours
data:
  scenes: {duration_s: 4}
profiles:
  smoke:
    data: {scenes: {duration_s: 0.75}}

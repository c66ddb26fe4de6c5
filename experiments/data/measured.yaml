# Table III's levels, through responses measured in a real room.
backend: measured
channels: [4, 5, 6, 7]
responses:
  - {manifest: rirs/r3vival/manifest.csv, files: "abs050_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "absRB_*"}

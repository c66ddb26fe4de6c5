# For choosing between designs; it always takes the validation sounds.
backend: measured
validation_only: true
channels: [4, 5, 6, 7]
responses:
  - {manifest: rirs/r3vival/manifest.csv, files: "abs000_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "abs100_*"}
  - {manifest: rirs/polimi-estick/manifest.csv, files: "*_mics01-08_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "abs000_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "abs100_*"}
  - {manifest: rirs/polimi-estick/manifest.csv, files: "*_mics09-16_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "abs000_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "abs100_*"}
  - {manifest: rirs/polimi-estick/manifest.csv, files: "*_mics17-24_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "abs000_*"}
  - {manifest: rirs/r3vival/manifest.csv, files: "abs100_*"}
  - {manifest: rirs/polimi-estick/manifest.csv, files: "*_mics25-32_*"}

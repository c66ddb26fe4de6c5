extends: plane-waves
channels: [4]

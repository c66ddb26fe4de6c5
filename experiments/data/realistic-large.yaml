extends: realistic
channels: [20, 24, 32]
duration_s: 2

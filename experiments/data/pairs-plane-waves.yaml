extends: plane-waves
sample_rate: 24000
duration_s: 1
channels: [6]
snr_db: [15, 35]

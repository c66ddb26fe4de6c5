# For fitting a model to the array of `data.scenes`.
rooms: realistic
sample_rate: 24000
talkers: [0, 1, 1, 1, 1, 2, 2, 2]
turn_s: [0.6, 4]
distance_m: [0.4, 3]
elevation_deg: [-45, 60]
rt60_s: [0.15, 1]
noise_distance_m: 0.7
snr_db: [0, 35]
augment: true

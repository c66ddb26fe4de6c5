# Pairs up to 11 cm apart, in rooms as users have them.
rooms: realistic
sample_rate: 24000
duration_s: 1
channels: [4, 5, 6, 6, 7, 8]
talkers: [1, 1, 2]
turn_s: [0.6, 1.5]
distance_m: [0.5, 3]
rt60_s: [0.15, 0.8]
noise_distance_m: 0.7
snr_db: [3, 35]
augment: true

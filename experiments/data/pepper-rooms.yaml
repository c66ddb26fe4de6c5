# The stand-in for SSLR: its array, with up to two talkers and a fan.
array: pepper
sample_rate: 24000
talkers: [0, 1, 1, 1, 2, 2]
turn_s: [1, 4]
distance_m: [0.5, 2]
elevation_deg: [-20, 20]
rt60_s: [0.3, 0.7]
noise_distance_m: 0.3
snr_db: [5, 25]

# Section III-C of the pair-training paper: its room, RT60 and mean SNR.
array: planar8_micpairtrain
sample_rate: 24000
talkers: [0, 1, 1, 1, 2, 2, 2]
turn_s: [1, 4]
distance_m: [1, 3]
elevation_deg: [-15, 15]
room_min_m: [7, 7, 3]
room_max_m: [7, 7, 3]
rt60_s: [0.45, 0.45]
noise_source: false
snr_db: [5, 15]

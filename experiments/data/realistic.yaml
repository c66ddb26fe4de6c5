# Rooms, arrays and talkers as users have them.
rooms: realistic
array: varied
channels: [2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 5, 5, 6, 6, 6, 7, 7, 8, 8, 10, 12, 16]
talkers: [0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4]
turn_s: [1.0, 4.5]
moving_share: 0.12
distance_m: [0.3, 3.5]
elevation_deg: [-60, 65]
rt60_s: [0.15, 1.3]
noise_distance_m: 0.7
snr_db: [-5, 35]
sir_db: [-7, 7]
augment: true

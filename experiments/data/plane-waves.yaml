# One talker and no room: the stage before Table II's.
rooms: none
duration_s: 0.4
talkers: [1]
distance_m: [1.5, 2.5]
noise_source: false
noise_distance_m: 0.5
snr_db: [30, 30]

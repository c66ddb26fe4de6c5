# Between plane waves and the paper's rooms.
duration_s: 1
talkers: [1, 1, 2]
rt60_s: [0.15, 0.5]
snr_db: [10, 30]
augment: true

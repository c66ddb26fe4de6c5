# The stand-in for TUT-CA: its array and room, with static events.
array: tut_ca
sounds: events
sample_rate: 24000
talkers: [1, 2, 3]
distance_m: [1, 3.5]
room_min_m: [10, 8, 4]
room_max_m: [10, 8, 4]
rt60_s: [0.2, 0.8]
noise_source: false
snr_db: [30, 30]

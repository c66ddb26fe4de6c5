# The stand-in for DCASE2021: its array, with moving events and an interferer.
array: tau_tetrahedral
sounds: events
sample_rate: 24000
talkers: [1, 2, 3]
moving_share: 0.4
elevation_deg: [-45, 45]
snr_db: [6, 30]

# Little noise and often no room, where side lobes and steady sounds are most tempting.
extends: realistic
talkers: [0, 0, 1, 1, 1, 2, 3, 4]
rt60_s: [0.12, 0.5]
anechoic_share: 0.5
hum_share: 0.15
snr_db: [15, 65]
noise_sir_db: [-15, 40]

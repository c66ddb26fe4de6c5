extends: planar-train
rt60_s: [0.4, 0.4]
snr_db: [13, 23]

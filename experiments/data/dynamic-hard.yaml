# The paper's rooms, leaning to what goes wrong in them: two talkers, noise, few or flat microphones.
array: dynamic
channels: [4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12]
flat_share: 0.25
talkers: [1, 2, 2]
turn_s: [1.5, 4]
snr_db: [-7, 22]
augment: true

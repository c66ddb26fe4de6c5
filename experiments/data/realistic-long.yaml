# Talkers who pause, leave and return.
extends: realistic
channels: [3, 4, 4, 6, 8]
duration_s: 16
turn_s: [0.7, 5]
pause_s: [0.3, 6]
moving_share: 0.25

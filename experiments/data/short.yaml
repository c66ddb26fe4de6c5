# The paper's rooms in shorter scenes, with varied sounds.
duration_s: 3
turn_s: [1.5, 3]
augment: true

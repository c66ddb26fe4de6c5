label: MUSIC, tuned
model:
  name: music

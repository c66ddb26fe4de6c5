title: Delays of an array that step 1 has not seen
kind: delays
settings: [data.sources=auto]
rows: [gcc-phat, hifta-small-tdoa]
columns: [pepper-rooms]
profiles:
  smoke: {test_scenes: 2, test_recordings: 2}
  quick: {test_scenes: 200, test_recordings: 20}
  paper: {test_scenes: 1800}

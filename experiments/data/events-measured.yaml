extends: events-test
backend: measured
whole_array: true
responses: [{manifest: rirs/respeaker/manifest.csv}]

extends: planar-test
backend: measured
whole_array: true
responses: [{manifest: rirs/planar/manifest.csv}]

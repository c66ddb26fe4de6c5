# Frame by frame, on a grid of 32 azimuths and 16 elevations.
label: SRP-PHAT, paper's setting
model:
  name: srp-phat
  options: {azimuths: 32, elevations: 16, max_elevation_deg: 90, averaging_s: 0, band_hz: [0, 8000], hop: 128}

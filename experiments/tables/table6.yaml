title: Table VI of the GI-DOAEnet paper
kind: cost
rows: [srp-phat-paper, unet-srp, neural-srp, gi-doaenet-pm, beamvote]
columns: ["4", "8", "12"]
published:  # GMAC, MB and milliseconds
  srp-phat-paper: {"4": [0.10, 23.75, 24.23], "8": [0.45, 79.45, 89.56], "12": [1.06, 172.79, 197.36]}
  unet-srp: {"4": [0.97, 26.57, 15.40], "8": [0.97, 26.57, 15.40], "12": [0.97, 26.57, 15.40]}
  neural-srp: {"4": [1.81, 705.43, 86.31], "8": [8.38, 3276.18, 514.22], "12": [19.72, 7724.27, 1395.94]}
  gi-doaenet-pm: {"4": [0.46, 115.70, 37.99], "8": [0.85, 211.48, 47.19], "12": [1.25, 310.03, 66.47]}
notes:
  - The paper's GMAC/MB/ms come from an Intel i7-12700K and other profilers, and leave out Unet's SRP-PHAT.
profiles:
  smoke: {timing_s: 0}
  paper: {timing_s: 30}

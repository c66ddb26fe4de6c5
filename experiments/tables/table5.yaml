title: Table V of the GI-DOAEnet paper
rows:
  - music-paper
  - music
  - srp-phat-paper
  - srp-phat
  - crnn-4-warm
  - crnn-12-warm
  - unet-srp-warm
  - neural-srp-warm
  - gi-doaenet-warm
  - gi-doaenet-fm
  - beamvote
rows_if_downloaded: [gi-doaenet-pm-authors, gi-doaenet-fm-authors]
groups:
  all:  # the paper's 24
    - music-paper
    - srp-phat-paper
    - crnn-4
    - crnn-12
    - unet-srp-plain
    - unet-srp-dscl
    - unet-srp
    - neural-srp-plain
    - neural-srp-dscl
    - neural-srp
    - gi-doaenet-pm
    - gi-doaenet-pm-polar
    - gi-doaenet-pm-fixed-rate
    - gi-doaenet-pm-no-ds
    - gi-doaenet-pm-no-cl
    - gi-doaenet-pm-no-std
    - gi-doaenet-pm-no-softmax
    - gi-doaenet-fm
    - gi-doaenet-fm-polar
    - gi-doaenet-fm-fixed-rate
    - gi-doaenet-fm-no-ds
    - gi-doaenet-fm-no-cl
    - gi-doaenet-fm-no-std
    - gi-doaenet-fm-no-softmax
  failed:  # section V-B
    - gi-doaenet-no-geometry
    - gi-doaenet-add-cartesian
    - gi-doaenet-add-spherical
    - gi-doaenet-linear-cartesian
    - gi-doaenet-linear-spherical
    - gi-doaenet-linear-no-cl
    - gi-doaenet-stage-3-only
    - gi-doaenet-no-stage-2
    - gi-doaenet-high-decay
    - gi-doaenet-narrow-label
    - gi-doaenet-narrow-labels
    - gi-doaenet-plain-sum
  main: [music-paper, music, srp-phat-paper, srp-phat, crnn-4, crnn-12, unet-srp, neural-srp, gi-doaenet-pm, gi-doaenet-fm, beamvote]
  shipped: [crnn-4-warm, crnn-12-warm, unet-srp-warm, neural-srp-warm, gi-doaenet-warm, beamvote]
  two-core-hours: [crnn-4-2h, crnn-12-2h, unet-srp-2h, neural-srp-2h, gi-doaenet-2h, beamvote-2h]
  ours: [music, srp-phat, beamvote]
featured: [srp-phat, unet-srp, neural-srp, gi-doaenet-pm, gi-doaenet-fm, beamvote, unet-srp-warm, neural-srp-warm, gi-doaenet-warm,
  unet-srp-2h, neural-srp-2h, gi-doaenet-2h, beamvote-2h]
columns: [locata, rsl-dev, rsl-eval, nao, respeaker, dynamic]
headings:
  locata: LOCATA
  rsl-dev: RSL Dev
  rsl-eval: RSL Eval
  nao: NAO
  respeaker: ReSpeaker
  dynamic: Dynamic
  measured: Measured
published:  # MAE and ACC10
  music-paper: {locata: [14.19, 76.65], rsl-dev: [5.46, 91.29], rsl-eval: [28.44, 43.82], nao: [19.29, 54.91], respeaker: [33.88, 28.09], dynamic: [26.71, 40.18]}
  srp-phat-paper: {locata: [20.54, 72.32], rsl-dev: [9.12, 67.08], rsl-eval: [31.09, 43.56], nao: [29.87, 42.68], respeaker: [39.30, 25.16], dynamic: [35.25, 33.12]}
  crnn-4: &crnn4 {rsl-dev: [4.54, 99.75], rsl-eval: [10.85, 80.97], respeaker: [5.53, 89.64]}
  crnn-12: &crnn12 {locata: [7.48, 88.31], nao: [4.67, 92.49]}
  unet-srp-plain: {locata: [11.38, 84.86], rsl-dev: [4.79, 97.17], rsl-eval: [18.94, 70.86], nao: [15.13, 70.96], respeaker: [23.09, 53.24], dynamic: [20.21, 59.68]}
  unet-srp-dscl: {locata: [11.44, 84.91], rsl-dev: [4.84, 97.05], rsl-eval: [19.73, 71.57], nao: [14.93, 71.05], respeaker: [22.98, 53.64], dynamic: [19.83, 60.07]}
  unet-srp: &unet {locata: [11.20, 85.56], rsl-dev: [4.62, 98.48], rsl-eval: [20.21, 71.78], nao: [14.51, 71.99], respeaker: [22.71, 54.30], dynamic: [19.60, 60.74]}
  neural-srp-plain: {locata: [16.87, 77.56], rsl-dev: [5.25, 89.28], rsl-eval: [18.15, 52.47], nao: [22.29, 52.20], respeaker: [22.40, 48.20], dynamic: [24.95, 43.63]}
  neural-srp-dscl: {locata: [14.39, 80.78], rsl-dev: [4.54, 98.90], rsl-eval: [14.39, 71.72], nao: [19.65, 58.07], respeaker: [19.75, 55.45], dynamic: [22.26, 49.40]}
  neural-srp: &neural {locata: [15.16, 75.31], rsl-dev: [5.29, 96.72], rsl-eval: [17.00, 71.81], nao: [17.52, 63.72], respeaker: [18.07, 60.24], dynamic: [21.09, 52.29]}
  gi-doaenet-pm: &pm {locata: [7.82, 82.48], rsl-dev: [4.38, 98.35], rsl-eval: [9.17, 85.96], nao: [11.56, 74.98], respeaker: [13.76, 67.60], dynamic: [14.59, 66.08]}
  gi-doaenet-pm-polar: {locata: [19.06, 57.88], rsl-dev: [7.54, 85.97], rsl-eval: [8.18, 84.46], nao: [21.37, 53.50], respeaker: [22.83, 49.83], dynamic: [24.77, 46.23]}
  gi-doaenet-pm-fixed-rate: {locata: [16.25, 82.42], rsl-dev: [4.67, 98.18], rsl-eval: [8.69, 85.38], nao: [11.81, 74.25], respeaker: [13.98, 67.01], dynamic: [15.04, 64.75]}
  gi-doaenet-pm-no-ds: {locata: [12.87, 87.25], rsl-dev: [5.06, 96.89], rsl-eval: [9.82, 85.15], nao: [13.31, 69.99], respeaker: [16.02, 62.31], dynamic: [17.21, 58.64]}
  gi-doaenet-pm-no-cl: {locata: [14.62, 83.53], rsl-dev: [4.52, 97.69], rsl-eval: [8.98, 85.44], nao: [12.99, 68.66], respeaker: [14.46, 64.15], dynamic: [16.64, 58.55]}
  gi-doaenet-pm-no-std: {locata: [15.31, 82.37], rsl-dev: [5.21, 96.57], rsl-eval: [9.84, 83.36], nao: [13.93, 67.87], respeaker: [16.54, 60.98], dynamic: [17.68, 58.16]}
  gi-doaenet-pm-no-softmax: {locata: [16.18, 74.35], rsl-dev: [5.37, 95.69], rsl-eval: [9.86, 84.76], nao: [15.72, 63.84], respeaker: [17.76, 58.15], dynamic: [19.43, 53.79]}
  gi-doaenet-fm: &fm {locata: [7.22, 85.67], rsl-dev: [4.58, 97.34], rsl-eval: [8.26, 86.83], nao: [12.23, 72.17], respeaker: [15.02, 64.01], dynamic: [15.54, 62.76]}
  gi-doaenet-fm-polar: {locata: [11.06, 76.86], rsl-dev: [6.03, 92.11], rsl-eval: [11.06, 76.86], nao: [19.59, 58.81], respeaker: [22.30, 52.53], dynamic: [23.98, 49.04]}
  gi-doaenet-fm-fixed-rate: {locata: [14.32, 82.91], rsl-dev: [4.43, 98.30], rsl-eval: [8.26, 86.78], nao: [12.79, 71.54], respeaker: [15.21, 64.34], dynamic: [15.97, 62.82]}
  gi-doaenet-fm-no-ds: {locata: [8.70, 88.25], rsl-dev: [4.69, 96.80], rsl-eval: [8.31, 88.51], nao: [13.63, 68.78], respeaker: [16.18, 61.40], dynamic: [17.69, 58.94]}
  gi-doaenet-fm-no-cl: {locata: [12.50, 85.66], rsl-dev: [4.62, 97.43], rsl-eval: [7.88, 86.83], nao: [13.10, 68.28], respeaker: [14.63, 63.47], dynamic: [16.25, 59.67]}
  gi-doaenet-fm-no-std: {locata: [14.23, 80.70], rsl-dev: [4.18, 98.56], rsl-eval: [10.01, 82.78], nao: [12.65, 71.44], respeaker: [14.24, 65.40], dynamic: [16.09, 60.83]}
  gi-doaenet-fm-no-softmax: {locata: [10.26, 84.90], rsl-dev: [4.89, 97.01], rsl-eval: [10.17, 84.48], nao: [14.23, 68.85], respeaker: [16.82, 60.94], dynamic: [17.34, 59.47]}
  crnn-4-warm: *crnn4
  crnn-12-warm: *crnn12
  unet-srp-warm: *unet
  neural-srp-warm: *neural
  gi-doaenet-warm: *pm
  crnn-4-2h: *crnn4
  crnn-12-2h: *crnn12
  unet-srp-2h: *unet
  neural-srp-2h: *neural
  gi-doaenet-2h: *pm
  gi-doaenet-pm-authors: *pm
  gi-doaenet-fm-authors: *fm
notes:
  - The paper's figures come from other speech, noise and simulator code, and perhaps another peak picker.
  - Warm-start variants have the papers' networks, but our own recipe, for a small budget.
  - Unet-SRP is a stand-in of the published size; the paper does not give its layers.
profiles:
  smoke: {test_scenes: 3, test_recordings: 2}
  quick: {test_scenes: 100, test_recordings: 20, fewer_scenes: {neural-srp-warm: 27, gi-doaenet-fm: 27}}
  paper:
    rows: [main]
    fewer_scenes: {dynamic: 300}
    picker: paper

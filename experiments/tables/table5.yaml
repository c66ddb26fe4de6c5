title: Table V of the GI-DOAEnet paper
rows:
  - music-paper
  - music
  - srp-phat-paper
  - srp-phat
  - crnn-4
  - crnn-12
  - unet-srp
  - neural-srp
  - gi-doaenet-pm
  - gi-doaenet-fm
  - beamvote
columns: [nao, respeaker, dynamic]
headings: {nao: NAO, respeaker: ReSpeaker, dynamic: Dynamic, measured: Measured}
published:
  music-paper: {nao: [19.29, 54.91], respeaker: [33.88, 28.09], dynamic: [26.71, 40.18]}
  srp-phat-paper: {nao: [29.87, 42.68], respeaker: [39.30, 25.16], dynamic: [35.25, 33.12]}
  crnn-4: {respeaker: [5.53, 89.64]}
  crnn-12: {nao: [4.67, 92.49]}
  unet-srp: {nao: [14.51, 71.99], respeaker: [22.71, 54.30], dynamic: [19.60, 60.74]}
  neural-srp: {nao: [17.52, 63.72], respeaker: [18.07, 60.24], dynamic: [21.09, 52.29]}
  gi-doaenet-pm: {nao: [11.56, 74.98], respeaker: [13.76, 67.60], dynamic: [14.59, 66.08]}
  gi-doaenet-fm: {nao: [12.23, 72.17], respeaker: [15.02, 64.01], dynamic: [15.54, 62.76]}
notes:
  - The paper's figures come from other speech, noise and simulator code, and perhaps another peak picker.
  - Unet-SRP is a stand-in of the published size; the paper does not give its layers.
profiles:
  smoke: {test_scenes: 3}
  quick: {test_scenes: 100}
  paper:
    fewer_scenes: {dynamic: 300}
    picker: paper

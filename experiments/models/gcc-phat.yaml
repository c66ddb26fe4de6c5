label: GCC-PHAT
model:
  name: pair-tdoa
  options:
    network: {name: gcc, lags: 21}

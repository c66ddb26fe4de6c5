extends: hifta
label: HiFTA+MLFB, from SSLR and DCASE2021
training: {start_from: hifta-tdoa-sslr-dcase}

extends: hifta
label: HiFTA+MLFB, from SSLR
training: {start_from: hifta-tdoa-sslr}

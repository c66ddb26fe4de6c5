extends: hifta-small-pepper
label: Reduced HiFTA without step 1
training: {start_from: null}

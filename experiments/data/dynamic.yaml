# Table III with random arrays of 4 to 12 microphones (eq. 25).
array: dynamic

extends: plane-waves
array: respeaker_usb_4mic

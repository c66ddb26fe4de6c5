array: respeaker_usb_4mic

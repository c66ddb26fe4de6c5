extends: planar-train
array: respeaker_micpairtrain
sounds: events

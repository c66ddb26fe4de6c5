extends: planar-test
array: respeaker_micpairtrain
sounds: events

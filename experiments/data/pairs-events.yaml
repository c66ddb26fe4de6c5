extends: pairs-speech
sounds: events

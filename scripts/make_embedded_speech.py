"""Synthesise the embedded speech set into a folder.

Needs `pip install piper-tts huggingface_hub soundfile soxr`.
"""

import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

RATE = 16_000
CLIPS_PER_VOICE = 16
VOICES = {
    "train": ["en_US-ljspeech-medium", "en_US-norman-medium"],
    "val": ["en_US-kristin-medium"],
    "test": ["en_US-john-medium", "en_GB-cori-high"],
}
WHO = (
    "The ferry pilot|A tired baker|My youngest cousin|Our village judge|The night porter|"
    "Each visiting singer|That cheerful shepherd|An old geographer|The harbour clerk|Your neighbour"
).split("|")
DID = (
    "quietly measured|almost forgot|carefully washed|chose to sketch|bought and sold|"
    "photographed|could not reach|proudly showed us|went looking for|finally unpacked"
).split("|")
WHAT = (
    "six yellow jackets|a box of rusty hinges|the thin copper roof|both wooden bridges|"
    "a dozen fresh peaches|the huge brass telescope|some unusual mushrooms|thirty empty jars"
).split("|")
WHEN = (
    "before the evening train arrived|while thunder shook the valley|just after breakfast on "
    "Thursday|although nobody had asked|during the longest week of June|as the choir was leaving"
).split("|")


def open_voice(name: str) -> PiperVoice:
    locale, speaker, quality = name.split("-")
    path = f"en/{locale}/{speaker}/{quality}/{name}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json"))
    return PiperVoice.load(model, config)


def main(root: Path) -> None:
    rng = np.random.default_rng(0)
    for split, names in VOICES.items():
        for name in names:
            voice = open_voice(name)
            folder = root / "speech" / split / name.split("-")[1]
            folder.mkdir(parents=True, exist_ok=True)
            for number in range(CLIPS_PER_VOICE):
                text = "{} {} {}, {}.".format(*(rng.choice(p) for p in (WHO, DID, WHAT, WHEN)))
                pace = SynthesisConfig(length_scale=float(rng.uniform(1.0, 1.3)))
                audio = np.concatenate([c.audio_float_array for c in voice.synthesize(text, pace)])
                audio = 0.8 * soxr.resample(audio, voice.config.sample_rate, RATE)
                soundfile.write(folder / f"{number:02}.ogg", audio, RATE, compression_level=0.8)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

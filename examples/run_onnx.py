"""Run a graph from `ssl-bench export` on a 16-bit WAV file, with only NumPy and ONNX Runtime.

python run_onnx.py beamvote-respeaker_usb_4mic.onnx recording.wav
"""

import sys
import wave
from collections.abc import Iterator

import numpy as np
import onnxruntime


def spectra(session: onnxruntime.InferenceSession, audio: np.ndarray) -> Iterator[np.ndarray]:
    """`[frames, 360]` for each call. Successive inputs overlap, and the state starts as zeros."""
    facts = session.get_modelmeta().custom_metadata_map
    step = int(facts["hop"]) * int(facts["frames"])
    audio_input, *state_inputs = session.get_inputs()
    length = audio_input.shape[1]
    state = {entry.name: np.zeros(entry.shape, np.float32) for entry in state_inputs}
    wanted = ["spectrum", *(f"next_{name}" for name in state)]
    for start in range(0, audio.shape[1] - length + 1, step):
        spectrum, *kept = session.run(wanted, {"audio": audio[:, start : start + length], **state})
        state = dict(zip(state, kept, strict=True))
        yield spectrum


def main(graph: str, recording: str) -> None:
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    facts = session.get_modelmeta().custom_metadata_map
    rate, (channels, length) = int(facts["sample_rate"]), session.get_inputs()[0].shape
    with wave.open(recording) as file:
        if (file.getframerate(), file.getnchannels(), file.getsampwidth()) != (rate, channels, 2):
            sys.exit(f"The graph needs {channels} channels of 16-bit audio at {rate} Hz.")
        pcm = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    audio = pcm.reshape(-1, channels).T.astype(np.float32) / 32768

    for call, spectrum in enumerate(spectra(session, audio)):
        time_s = (length + call * len(spectrum) * int(facts["hop"])) / rate
        if spectrum[-1].max() >= float(facts["threshold"]):
            print(f"{time_s:.3f} s: {spectrum[-1].argmax()} degrees")


if __name__ == "__main__":
    main(*sys.argv[1:])

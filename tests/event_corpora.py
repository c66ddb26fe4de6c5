"""Tiny corpora of sound events, in their real layouts. Each sound is a plane wave.

Every recording lasts `SECONDS`. One source sounds from 0.2 to 1 s, and another from 1.2 to 2 s.
"""

import io
import pickle
import struct
from functools import cache

import numpy as np

from data_modules.arrays import presets
from tests.corpora import write_audio
from tests.helpers import RATE, plane_wave, speech, with_hiss

SECONDS = 2.25
SPANS_S = ((0.2, 1.0), (1.2, 2.0))


def directions(number):
    """A recording's two (azimuth, elevation), with azimuth from -180 as the corpora give it."""
    return [((70 * number + turn) % 360 - 180, up) for turn, up in ((30, 20), (240, -10))]


@cache
def _sound():
    return speech(SECONDS) + np.random.default_rng(0).normal(0, 0.03, round(SECONDS * RATE))


def _write_scene(path, preset, number, rate):
    mics, times_s = np.array(presets()[preset]["positions_m"]), np.arange(len(_sound())) / RATE
    audio = sum(
        plane_wave(_sound() * ((start <= times_s) & (times_s < end)), mics, *direction)
        for (start, end), direction in zip(SPANS_S, directions(number), strict=True)
    )
    write_audio(path, with_hiss(audio), rate)
    path.with_name(f"._{path.name}").write_bytes(b"left by macOS")


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


class _Python2Pickler(pickle._Pickler):
    """Writes text and bytes alike as Python 2's `str`."""

    def _save_str(self, value):
        data = value.encode("latin1") if isinstance(value, str) else value
        self.write(pickle.BINSTRING + struct.pack("<i", len(data)) + data)

    dispatch = pickle._Pickler.dispatch | {str: _save_str, bytes: _save_str}


def python2_pickle(value):
    _Python2Pickler(buffer := io.BytesIO(), 2).dump(value)
    return buffer.getvalue().replace(b"numpy._core.", b"numpy.core.")


def _location(azimuth_deg, elevation_deg):
    azimuth, elevation = np.radians([azimuth_deg, elevation_deg])
    return 1.5 * np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)])


def make_sslr(root):
    """Nested as users' copies are. Each source starts to play 0.1 s before it speaks."""
    top = root / "sslr" / "sslr"
    parts = ("lsp_train_106", "lsp_train_301", "lsp_train_301", "lsp_test_106", "lsp_test_library")
    for number, part in enumerate(parts):
        name = f"ssl-data_2017-05-13-16-07-36_{number}"
        _write_scene(top / part / "audio" / f"{name}.wav", "pepper", number, 48_000)
        sources = [
            (kind(_location(*to)), "/ami/seg.1.wav", np.float64(start - 0.1), end + 0.1, 1.0, "mé")
            for kind, to, (start, end) in zip(
                (np.array, tuple), directions(number), SPANS_S, strict=True
            )
        ]
        _write(top / part / "gt_file" / f"{name}.gt.pkl", python2_pickle((name, 7, 9.25, sources)))
    _write(top / "misc" / "array_geo", "")
    np.savez(
        top / "misc" / "phone_alignment.npz", **{"seg.1": np.repeat([1, 7, 0, 1], [10, 40, 40, 10])}
    )

    _write_scene(top / "human/audio/s2_14.wav", "pepper", 0, 48_000)
    frames = []
    for frame in sorted(set(range(25)) - {5}):
        heard = [
            (_location(*to).tolist(), 1, "f1")
            for to, (start, end) in zip(directions(0), SPANS_S, strict=True)
            if start <= (frame + 1) * 4096 / 48_000 < end
        ]
        frames.append((frame, heard or [((1.0, 1.0, 0.0), 0, None)] * (frame == 0)))
    _write(top / "human/gt_frame/s2_14.w8192_o4096.gtf.pkl", python2_pickle(frames))


def make_tut(root):
    """Both rooms use the same names, and one has a further level of folders."""
    for number, (room, split) in enumerate((r, s) for r in ("CANSYN", "CRESYN") for s in (1, 2, 3)):
        name, stem = f"ov1_split{split}", f"{'test' if split == 1 else 'train'}_0_desc_30_100"
        folder = root / "TUT-CA" / room / (name if room == "CRESYN" else "")
        _write_scene(folder / f"wav_{name}_30db" / f"{stem}.wav", "tut_ca", number, 44_100)
        rows = [
            f"{sound}.wav,{start + 0.013},{end - 0.021},{elevation},{azimuth:.1f},2.5\n"
            for sound, (start, end), (azimuth, elevation) in zip(
                ("speech043", "keysDrop001"), SPANS_S, directions(number), strict=True
            )
        ]
        header = "sound_event_recording,start_time,end_time,ele,azi\n"
        _write(folder / f"desc_{name}" / f"{stem}.csv", header + "".join(rows))


def _write_tau(top, audio, table, number, classes, tail="", more=""):
    _write_scene(top / f"mic_{audio}.wav", "tau_tetrahedral", number, 24_000)
    write_audio(top / f"foa_{audio}.wav", np.zeros((4, 1600)), 24_000)
    rows = [
        f"{frame},{kind},0,{azimuth},{elevation}{tail}\n"
        for kind, (start, end), (azimuth, elevation) in zip(
            classes, SPANS_S, directions(number), strict=True
        )
        for frame in range(round(10 * start), round(10 * end))
    ]
    _write(top / f"metadata_{table}.csv", "".join(rows) + more)


def make_dcase2021(root):
    """Male speech, then a phone. The evaluation labels lack the audio's subfolder."""
    top = root / "DCASE2021"
    for number, (split, fold) in enumerate((("train", 1), ("train", 4), ("val", 5), ("test", 6))):
        name = f"dev/dev-{split}/fold{fold}_room1_mix001"
        _write_tau(top, name, name, number, (9, 10))
    _write_tau(top, "eval/eval-test/mix001", "eval/mix001", 4, (9, 10))


def make_starss(root, year):
    """Female speech, then a knock; music is labelled in frame 0. STARSS23 gives distances."""
    tail = ",150" * (year == 23)
    for number, folder in enumerate(("train-sony", "train-tau", "test-sony", "test-tau")):
        name = f"dev/dev-{folder}/fold{3 + number // 2}_room{21 + number}_mix001"
        _write_tau(root / f"STARSS{year}", name, name, number, (0, 12), tail, f"0,8,0,5,5{tail}\n")


def make_nigens(root):
    """Each folder has a sound in folds 1, 6 and 7; those of `piano` have no annotation."""
    top, folds = root / "NIGENS", dict.fromkeys(range(1, 9), "")
    folders = "alarm baby crash dog engine femaleScream femaleSpeech fire footsteps general knock"
    for folder in [*folders.split(), "maleScream", "maleSpeech", "phone", "piano"]:
        for fold in (1, 6, 7):
            path = top / folder / f"Sound+{fold} a.wm.wav"
            if folder.endswith("Speech"):
                write_audio(path, 0.5 * _sound(), 25_000)
            else:
                write_audio(path, [0.5 * _sound()] * 2, 44_100, subtype="PCM_24")
            if folder != "piano":
                _write(path.with_suffix(".wav.txt"), "".join(f"{a}\t{b}\n" for a, b in SPANS_S))
            folds[fold] += f"{folder}\\{path.name}\r\n" if fold == 6 else f"{folder}/{path.name}\n"
    write_audio(top / "alarm" / "in-no-fold.wav", _sound()[:1600])
    for fold, text in folds.items():
        _write(top / f"NIGENS_8-foldSplit_fold{fold}_wo_timit.flist", text)

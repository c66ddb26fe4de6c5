"""Tiny corpora in their real layouts. Audio is rendered from world positions."""

import numpy as np
import soundfile
import soxr
from scipy.spatial.transform import Rotation

from data_modules.arrays import presets
from tests.helpers import plane_wave, speech, with_hiss

LOCATA_PRESETS = {
    "benchmark2": "nao_benchmark2",
    "eigenmike": "eigenmike32_locata",
    "dicit": "dicit",
    "dummy": "locata_dummy",
}


def write_audio(path, audio, rate=16_000, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, soxr.resample(np.transpose(audio), 16_000, rate), rate, **options)


def write_dry(root):
    for subset, speakers in (("train-clean-100", (19, 26)), ("test-clean", (61, 121))):
        for speaker in speakers:
            folder = root / "LibriSpeech" / subset / str(speaker) / "7"
            write_audio(folder / f"{speaker}-7-0000.flac", speech(2, speaker % 20))
            (folder / f"{speaker}-7.trans.txt").write_text("WORDS")
    for clip, speaker in enumerate(("faks0", "mdab0")):
        folder = root / "timit/data/test/dr1" / speaker
        write_audio(folder / "SA1.WAV", speech(2, 16 * clip), format="NIST")
        write_audio(folder / "SA1.WAV.wav", speech(2, 16 * clip))
    noise = np.random.default_rng(0).normal(0, 0.1, 32_000)
    for name in ("noise_train/Babble_1.wav", "noise_train/Typing_3.wav", "noise_test/Babble_1.wav"):
        write_audio(root / "MS-SNSD" / name, noise)
    for name in (
        "1-116765-B-41.wav",
        "4-999999-A-3.wav",
    ):  # BeamVote trained on the first's recording
        write_audio(root / "ESC-50-master/audio" / name, np.pad(noise, (0, 48_000)), 44_100)


def _write_table(path, columns):
    rows = np.column_stack(list(columns.values()))
    np.savetxt(path, rows, "%.6f", "\t", header="\t".join(columns), comments="")


def write_locata(root, split, task, array, world_azimuths, yaw_deg=lambda time_s: 70 + 0 * time_s):
    """A level array turned by `yaw_deg` in the room, 1.2 s long. Its first poses are invalid."""
    folder = root / "LOCATA" / split / f"task{task}" / "recording1" / array
    folder.mkdir(parents=True)
    (folder.parent.parent / ".DS_Store").touch()
    local, centre = (
        np.array(presets()[LOCATA_PRESETS[array]]["positions_m"]),
        np.array([1.0, -2, 1.3]),
    )
    times_s = np.arange(146) / 120
    turns = Rotation.from_euler("z", yaw_deg(times_s)[:, None], degrees=True).as_matrix()
    mics = centre + np.einsum("tij,mj->tmi", turns, local)
    valid = times_s > 0.1
    minute, second = np.divmod(59.5 + times_s, 60)
    clock = {
        "year": 2017,
        "month": 1,
        "day": 26,
        "hour": 13,
        "minute": 5 + minute,
        "second": second,
    }
    clock = {name: value + 0 * times_s for name, value in clock.items()}

    def pose(position):
        place = {
            axis: np.where(valid, value, np.nan)
            for axis, value in zip("xyz", position, strict=True)
        }
        return (
            clock
            | place
            | {f"rotation_{i + 1}{j + 1}": turns[:, i, j] for i in range(3) for j in range(3)}
        )

    _write_table(folder / "required_time.txt", clock | {"valid_flag": valid})
    each_mic = {
        f"mic{m + 1}_{axis}": mics[:, m, i]
        for m in range(len(local))
        for i, axis in enumerate("xyz")
    }
    _write_table(folder / f"position_array_{array}.txt", pose(centre) | each_mic)
    audio = 0
    for number, azimuth in enumerate(world_azimuths):
        away = 50 * np.array([np.cos(np.radians(azimuth)), np.sin(np.radians(azimuth)), 0])
        _write_table(folder / f"position_source_talker{number + 1}.txt", pose(centre + away))
        (folder / f"VAD_{array}_talker{number + 1}.txt").write_text(
            "VAD\n" + "1\n" * 48_000 + "0\n" * 9600
        )
        pieces = np.split(speech(1.2, 16 * number), 12)
        audio += np.concatenate(
            [plane_wave(p, mics[6 + 12 * i] - centre, azimuth) for i, p in enumerate(pieces)], 1
        )
    write_audio(folder / f"audio_array_{array}.wav", with_hiss(audio), 48_000, subtype="DOUBLE")
    return folder


def write_rsl2019(root, channel_deg=(135, 45, 315, 225), part=""):
    mics = 0.0323 * np.array([[np.cos(a), np.sin(a), 0] for a in np.radians(channel_deg)])
    for azimuth in (0, 65, 200):
        folder = root / "RSL2019" / part / "100cm" / f"RSL_100_{azimuth}"
        write_audio(
            folder / f"RSL_100_{azimuth}_F001_01.wav",
            with_hiss(plane_wave(speech(1), mics, azimuth)),
            48_000,
        )
        for other in ("NOISE", "TSP"):
            write_audio(folder / f"RSL_100_{azimuth}_{other}.wav", np.zeros((4, 100)), 48_000)


def write_realman(root):
    """A static source at 130 degrees, one that crosses 0, and a line for a scene that is absent."""
    top, mics = root / "RealMAN" / "test", np.array(presets()["realman32"]["positions_m"])
    for motion, angles in (("static", [130]), ("moving", [352, 354, 356, 358, 0, 2, 4, 6, 8, 10])):
        name = f"Gym/{motion}/0010/TEST_{motion[0].upper()}_GYM_0010_0003"
        pieces = zip(np.split(speech(1), len(angles)), angles, strict=True)
        audio = with_hiss(
            np.concatenate([plane_wave(piece, mics, angle) for piece, angle in pieces], 1)
        )
        for channel in (0, 1, 3, 5, 7):
            write_audio(top / f"ma_noisy_speech/{name}_CH{channel}.flac", audio[channel], 48_000)
        write_audio(top / f"dp_speech/{name}.flac", speech(1), 48_000)
        listed = ",".join(map(str, angles))
        line = f'0,test/ma_noisy_speech/{name}.flac,0,1,0,1,"{listed}",-10000,-10000\n'
        header = ",filename,real_st,real_ed,video_st,video_ed,angle(°),distance,ele\n"
        text = header + line + line.replace("Gym", "Park") * (motion == "static")
        (top / f"test_{motion}_source_location.csv").write_text(text, encoding="utf-8")

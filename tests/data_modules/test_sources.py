from pathlib import Path

import numpy as np
import pytest
import soundfile

import data_modules.sources
from data_modules.errors import InputError
from data_modules.sources import SPLITS, open_sources
from data_modules.vad import voiced_samples
from tests.helpers import speech


def write_folder(root, *files):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(root / name, np.tile(speech(0.5), (2, 1)).T, 8000)
    return str(root)


def speakers(sources):
    return [name for split in SPLITS for name in sources.speech[split].groups]


def test_the_embedded_set_is_small_and_its_splits_share_nothing(embedded):
    folder = Path(data_modules.sources.__file__).with_name("embedded")
    assert sum(path.stat().st_size for path in folder.rglob("*.ogg")) < 10e6
    assert len(set(speakers(embedded))) == len(speakers(embedded)) == 5
    train, test = (embedded.noise[split].clips[0].samples() for split in ("train", "test"))
    assert not np.array_equal(train, test)


def test_the_dry_folder_is_preferred_when_it_exists(tmp_path, monkeypatch):
    assert "embedded" in open_sources().name
    names = [
        f"dry/{kind}/{split}/{split}-one/a.wav" for kind in ("speech", "noise") for split in SPLITS
    ]
    monkeypatch.setenv("SSL_BENCH_DATA", write_folder(tmp_path / "root", *names))
    sources = open_sources()
    assert speakers(sources) == ["train-one", "val-one", "test-one"]
    assert sources.speech["test"].clips[0].samples().shape == (16_000,)


def test_a_folder_without_splits_is_divided_by_speaker(tmp_path):
    names = [f"speech/{who}/{take}.flac" for who in "abcde" for take in "12"]
    sources = open_sources(write_folder(tmp_path, *names, *(f"noise/{n}.wav" for n in "xyz")))
    assert sorted(speakers(sources)) == list("abcde")
    assert [len(sources.speech[split].clips) for split in SPLITS] == [6, 2, 2]


def test_a_speaker_in_two_splits_is_refused(tmp_path):
    names = [f"{kind}/{split}/ann/a.wav" for kind in ("speech", "noise") for split in SPLITS]
    with pytest.raises(InputError, match="'ann' is in both train and val"):
        open_sources(write_folder(tmp_path, *names))


@pytest.mark.parametrize(("folder", "cause"), [("root", "is empty"), ("root/dry", "no audio in")])
def test_an_empty_data_folder_is_refused(tmp_path, folder, cause):
    (tmp_path / folder).mkdir(parents=True)
    with pytest.raises(InputError, match=cause):
        open_sources(root="root")


def test_the_fingerprint_follows_the_clips_and_not_the_place(tmp_path):
    names = [f"{kind}/{n}.wav" for kind in ("speech", "noise") for n in "xyz"]
    here, there = (open_sources(write_folder(tmp_path / place, *names)) for place in "ab")
    assert here.fingerprint == there.fingerprint
    assert open_sources(write_folder(tmp_path / "b", "noise/w.wav")).fingerprint != here.fingerprint


@pytest.mark.parametrize("gain", [1e-3, 1.2])
def test_voice_activity_labels_every_sample_at_any_level(gain):
    voiced = voiced_samples(np.pad(speech(1.013), (8000, 0)) * gain)
    assert voiced.shape == (24_208,)
    assert not voiced[:8000].any() and voiced[8000:].mean() > 0.6

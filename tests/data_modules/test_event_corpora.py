"""The corpora of sound events. Each reader's angles are confirmed by SRP-PHAT."""

import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ssl_bench
from data_modules.corpora import dry
from data_modules.corpora.catalogue import CATALOGUE
from data_modules.corpora.dcase import read_dcase2021, read_starss
from data_modules.corpora.folders import MissingCorpus
from data_modules.corpora.pickles import read_pickle
from data_modules.corpora.recording import AudioFiles
from data_modules.corpora.sslr import read_sslr
from data_modules.corpora.tut import read_tut
from data_modules.errors import InputError
from data_modules.events import CLASSES
from tests import event_corpora
from tests.corpora import write_audio
from tests.event_corpora import SECONDS, SPANS_S, python2_pickle
from tests.helpers import off_by

READERS = {
    "sslr": read_sslr,
    "tut-ca": read_tut,
    "dcase2021": read_dcase2021,
    "starss22": lambda root, splits: read_starss(root, 22, splits),
    "starss23": lambda root, splits: read_starss(root, 23, splits),
}
SPLITS = ["train", "val", "test"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("events")
    event_corpora.make_sslr(root)
    event_corpora.make_tut(root)
    event_corpora.make_dcase2021(root)
    event_corpora.make_starss(root, 22)
    event_corpora.make_starss(root, 23)
    event_corpora.make_nigens(root)
    return root


@pytest.fixture
def copied(root, tmp_path):
    """Copies one corpus's folder, for a test to change."""
    return lambda folder: shutil.copytree(root / folder, tmp_path / folder)


def recordings(corpus):
    return [corpus.recording(index) for index in range(corpus.size)]


def names(corpus):
    return [recording.name for recording in recordings(corpus)]


@pytest.mark.parametrize(
    ("corpus", "splits", "count", "second"),
    [
        ("sslr", [*SPLITS, "human"], 6, "speech"),
        ("tut-ca", SPLITS, 6, "keys"),
        ("dcase2021", [*SPLITS, "eval"], 5, "phone"),
        ("starss22", SPLITS, 4, "knock"),
        ("starss23", SPLITS, 4, "knock"),
    ],
)
def test_labels_agree_with_the_audio(root, corpus, splits, count, second):
    found = recordings(pickle.loads(pickle.dumps(READERS[corpus](root, splits))))
    assert len({recording.name for recording in found}) == len(found) == count
    localizer = ssl_bench.load("srp-phat")
    expected = np.repeat(
        [-1, CLASSES.index("speech"), -1, CLASSES.index(second), -1], [2, 8, 2, 8, 2]
    )
    for recording in found:
        events = recording.truth()
        assert events.classes.tolist() == [expected.tolist()]
        assert (np.isnan(events.azimuth_deg) == (events.classes < 0)).all()
        assert events.elevation_deg[0, [5, 15]] == pytest.approx([20, -10], abs=0.1)
        assert recording.duration_s == SECONDS and abs(recording.mics.mean(0)).max() < 1e-12
        for (start_s, _), azimuth in zip(SPANS_S, events.azimuth_deg[0, [5, 15]], strict=True):
            audio = recording.excerpt(start_s + 0.1, 0.4)
            spectrum = localizer.localize(audio, recording.sample_rate, recording.mics).spectrum
            assert 0 <= azimuth < 360 and off_by(spectrum.mean(0).argmax(), azimuth) < 3


@pytest.mark.parametrize(
    ("corpus", "in_test"),
    [("sslr", "lsp_test"), ("tut-ca", "split3"), ("dcase2021", "fold6"), ("starss23", "fold4")],
)
def test_splits_are_apart_and_checked(root, tmp_path, corpus, in_test):
    train, val, test = (names(READERS[corpus](root, [split])) for split in SPLITS)
    assert train and val and test and not set(train) & set(val)
    assert [name for name in train + val + test if in_test in name] == test
    with pytest.raises(InputError, match="Did you mean 'val'"):
        READERS[corpus](root, ["valid"])
    with pytest.raises(InputError, match="No split"):
        READERS[corpus](root, [])
    with pytest.raises(MissingCorpus, match=f"download {corpus}"):
        READERS[corpus](tmp_path, ["test"])


def test_one_in_twenty_is_held_out_and_listing_opens_no_file(tmp_path):
    def held_out(count):
        for folder, suffix in (("mic_dev", "wav"), ("metadata_dev", "csv")):
            (top := tmp_path / "STARSS22" / folder).mkdir(parents=True, exist_ok=True)
            for number in range(count):
                (top / f"fold3_room1_mix{number:03}.{suffix}").touch()
        train, val = (read_starss(tmp_path, 22, [split]) for split in ("train", "val"))
        assert train.size + val.size == count
        return set(val.identity[0])

    fewer, more = held_out(200), held_out(600)
    assert fewer < more and 18 < len(more) < 42


def test_notes_name_what_is_unlabelled_or_absent(root):
    assert "unlabelled: clapping, domestic sounds, music" in read_starss(root, 22, ["val"]).notes[1]
    assert "2 of TUT-CA's 6 test archives" in read_tut(root, ["test"]).notes[1]
    with pytest.raises(InputError, match="22, 23"):
        read_starss(root, 2022, ["test"])


def test_overlapping_events_keep_their_order_and_a_silent_file_has_a_slot(copied, tmp_path):
    table = next(copied("DCASE2021").rglob("fold6*.csv"))
    before = read_dcase2021(tmp_path, ["test"])
    table.write_text("3,9,0,-90,0\n3,4,1,180,5\n3,5,2,-180,0\n4,8,1,0,5\n" + "22,0,0,0,0\n" * 4)
    events = before.recording(0).truth()
    assert events.classes[:, 3:5].tolist() == [[5, 4], [4, -1], [5, -1]]
    assert events.azimuth_deg[:, 3].tolist() == [270, 180, 180]
    assert read_dcase2021(tmp_path, ["test"]).identity != before.identity
    table.write_text("")
    assert before.recording(0).truth().classes.tolist() == [[-1] * 22]


def test_sslr_needs_half_a_frame_of_speech_and_looks_from_the_centroid(copied, tmp_path):
    top = copied("sslr") / "sslr"
    phones = np.repeat([1, 3, 1, 3], [2, 15, 6, 100])  # speech at 0.05-0.2 s and from 0.26 s
    np.savez(top / "misc/phone_alignment.npz", a=phones)
    source = ([0.0023, 0.1, 0], "x/a.wav", 0.03, 0.5, 1, "f")
    next(top.glob("lsp_test_106/gt_file/*")).write_bytes(python2_pickle(["", 0, 1, [source]]))
    events = read_sslr(tmp_path, ["test"]).recording(0).truth()
    assert np.flatnonzero(events.classes[0] >= 0).tolist() == [0, 1, 3, 4]
    assert events.azimuth_deg[0, 0] == pytest.approx(90)


@pytest.mark.parametrize("dumps", [python2_pickle, lambda value: pickle.dumps(value, 4)])
def test_pickles_of_numpy_1_and_2(tmp_path, dumps):
    (path := tmp_path / "a.pkl").write_bytes(dumps([np.array([1.5, -2]), np.float32(-0.5), "é"]))
    array, scalar, text = read_pickle(path)
    assert (array.tolist(), scalar, text) == ([1.5, -2], -0.5, "é")


@pytest.mark.parametrize("call", [b"cos\nmkdir\n(S'ran'\ntR.", b"cnumpy\nsave\n(S'ran'\nI1\ntR."])
def test_a_pickle_that_names_anything_else_runs_nothing(copied, tmp_path, call):
    next(copied("sslr").rglob("lsp_test_106/gt_file/*")).write_bytes(call)
    with pytest.raises(InputError, match=r"gt\.pkl.*not plain data"):
        read_sslr(tmp_path, ["test"]).recording(0).truth()
    assert not list(Path().glob("ran*"))


def holding(content):
    return lambda path: path.write_bytes(content)


@pytest.mark.parametrize(
    ("corpus", "pattern", "damage"),
    [
        ("sslr", "*_3.gt.pkl", Path.unlink),
        ("sslr", "*_3.gt.pkl", holding(b"")),
        ("sslr", "*_3.gt.pkl", holding(python2_pickle([1, 2]))),
        ("sslr", "*.npz", Path.unlink),
        ("sslr", "*.npz", holding(b"PK\x03\x04")),
        ("sslr", "*.npz", lambda path: np.savez(path, other=[1])),
        ("sslr", "*.npz", lambda path: np.savez(path, **{"seg.1": np.array([{}])})),
        ("TUT-CA", "desc_ov1_split3/*", Path.unlink),
        ("TUT-CA", "desc_ov1_split3/*", holding(b"header\ntuba001.wav,0,1,0,0,1")),
        ("TUT-CA", "desc_ov1_split3/*", holding(b"header\nknock001.wav,0,1,170,0,1")),
        ("DCASE2021", "fold6*.csv", Path.unlink),
        ("DCASE2021", "fold6*.csv", holding(b"0,12,0,0,0")),
        ("DCASE2021", "fold6*.csv", holding(b"-1,1,0,0,0")),
        ("DCASE2021", "fold6*.csv", holding(b"0,1,0,0")),
        ("DCASE2021", "mic_dev/*/fold6*", lambda path: write_audio(path, np.zeros((2, 99)))),
        ("DCASE2021", "mic_dev/*/fold6*", lambda p: p.rename(p.with_stem(f"{p.stem}_ov1"))),
    ],
)
def test_a_damaged_corpus_names_the_file(copied, tmp_path, corpus, pattern, damage):
    damage(path := next(copied(corpus).rglob(pattern)))
    with pytest.raises(InputError, match=path.stem) as error:
        for recording in recordings(READERS[corpus.lower()](tmp_path, ["test"])):
            recording.truth()
    assert not isinstance(error.value, MissingCorpus)


def test_text_saved_on_windows_reads_the_same(root, copied, tmp_path):
    for folder in ("TUT-CA", "STARSS23", "NIGENS"):
        for path in copied(folder).rglob("*"):
            if path.suffix in (".csv", ".txt", ".flist"):
                path.write_text(path.read_text().replace("\n", " \r\n\r\n"), "utf-8-sig")
    for corpus in ("tut-ca", "starss23"):
        clean, saved = (READERS[corpus](top, ["test"]).recording(0) for top in (root, tmp_path))
        np.testing.assert_array_equal(clean.truth(), saved.truth())
    listing = dry.nigens(tmp_path, "val")
    assert len(listing) == 12 and dry.active_spans_s(listing[0][1]) == list(SPANS_S)


def test_an_excerpt_is_a_slice_of_the_whole_and_silent_past_the_end(tmp_path):
    paths = [tmp_path / "a.flac", tmp_path / "b.flac"]
    for path, channel in zip(
        paths, np.random.default_rng(0).normal(0, 0.1, (2, 16_000)), strict=True
    ):
        write_audio(path, channel, 44_100)
    audio = AudioFiles(paths, 2)
    whole = np.pad(np.concatenate(list(audio.blocks()), 1), ((0, 0), (0, 88_200)))
    for start_s in (0, 0.3, 0.7, 2):
        excerpt = audio.excerpt(start_s, 0.5)
        assert excerpt.dtype == np.float32
        np.testing.assert_array_equal(excerpt, whole[:, round(start_s * 44_100) :][:, :22_050])
    with pytest.raises(InputError, match="0 or more"):
        audio.excerpt(-0.1, 1)


@pytest.mark.parametrize(("split", "fold"), [("train", 1), ("val", 6), ("test", 7)])
def test_nigens_merges_sexes_and_keeps_ten_classes(root, split, fold):
    listing = dry.nigens(root, split)
    assert [name for name, _ in listing] == sorted([*CLASSES[:10], "scream", "speech"])
    assert {path.name for _, path in listing} == {f"Sound+{fold} a.wm.wav"}
    for name, path in listing:
        assert dry.active_spans_s(path) == (None if name == "piano" else list(SPANS_S))


def test_nigens_absent_or_damaged(copied, tmp_path):
    with pytest.raises(MissingCorpus, match="download nigens"):
        dry.nigens(tmp_path, "train")
    with pytest.raises(InputError, match="Unknown split"):
        dry.nigens(tmp_path, "dev")
    sound = copied("NIGENS") / "dog/Sound+1 a.wm.wav"
    sound.with_suffix(".wav.txt").write_text("0\t1\n2\n")
    with pytest.raises(InputError, match="line 2"):
        dry.active_spans_s(sound)
    sound.unlink()
    with pytest.raises(InputError, match=r"dog.Sound"):
        dry.nigens(tmp_path, "train")


def test_the_real_file_of_dcase2021(real_data):
    (recording,) = recordings(read_dcase2021(real_data("native/DCASE2021").parent, ["train"]))
    events = recording.truth()
    assert recording.excerpt(0.5, 0.5).shape == (4, 12_000) and events.classes.shape == (4, 10)
    assert [CLASSES[kind] for kind in events.classes[:, 9]] == [
        "scream",
        "baby",
        "scream",
        "speech",
    ]
    assert events.azimuth_deg[:, 9].tolist() == [5, 11, 355, 25]


def test_the_real_labels_of_tut(real_data, tmp_path):
    table, top = real_data("native/TUT-CA/test_0_desc_30_100.csv"), tmp_path / "TUT-CA"
    write_audio(top / f"wav_ov1_split3_30db/{table.stem}.wav", np.zeros((8, 30 * 16_000)))
    shutil.copytree(table.parent, top / "desc_ov1_split3", copy_function=shutil.copyfile)
    classes, azimuth, elevation = read_tut(tmp_path, ["test"]).recording(0).truth()
    assert classes.shape == (1, 300) and len(set(classes[0]) - {-1}) == 10
    assert np.flatnonzero(classes[0] == CLASSES.index("door")).tolist() == [41, 42, 43, 44, 45]
    assert (azimuth[0, 105], elevation[0, 105]) == (250, 10)


def test_the_real_geometry_of_sslr(real_data, root):
    positions = np.loadtxt(real_data("native/SSLR/misc/array_geo"))
    assert read_sslr(root, ["test"]).recording(0).mics == pytest.approx(
        positions - positions.mean(0)
    )


@pytest.mark.parametrize(
    ("name", "folder", "parts"),
    [("starss23", "STARSS23", ["mic_dev", "metadata_dev"]), ("nigens", "", ["NIGENS"])],
)
def test_supplied_archives_unpack_to_what_the_readers_expect(
    command, monkeypatch, root, name, folder, parts
):
    files = tuple(replace(file, checksum=None) for file in CATALOGUE[name].files)
    assert [file.url.rsplit("/", 1)[1] for file in files] == [f"{part}.zip" for part in parts]
    local = tuple(replace(file, url=f"file:///absent/{file.part}.zip") for file in files)
    monkeypatch.setitem(CATALOGUE, name, replace(CATALOGUE[name], files=local))
    for part in parts:
        shutil.make_archive(f"data/downloads/{name}/{part}", "zip", root / folder, part)
    for _ in range(2):
        assert command("download", name, "--root", "data").status == 0
    if name == "nigens":
        assert len(dry.nigens(Path("data"), "test")) == 12
    else:
        assert read_starss(Path("data"), 23, ["test"]).size == 2


def test_the_others_get_instructions(command):
    printed = command("download", "sslr", "tut-ca", "dcase2021", "--root", "data").out
    assert all(word in printed for word in ("idiap.ch", "CRESYN", "zip -s 0"))

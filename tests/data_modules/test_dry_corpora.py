import pytest

from data_modules.corpora import dry
from data_modules.errors import InputError
from data_modules.sources import SPLITS, Clip, open_sources
from tests.corpora import write_dry


def test_the_papers_sources_take_each_corpus_for_its_split(tmp_path):
    write_dry(tmp_path)
    sources = open_sources("paper", ".")
    assert [list(sources.speech[split].groups) for split in SPLITS] == [
        ["19", "26"],
        ["121", "61"],
        ["FAKS0", "MDAB0"],
    ]
    assert [list(sources.noise[split].groups) for split in SPLITS] == [
        ["Babble", "Typing"],
        ["Babble"],
        ["41", "3"],
    ]
    assert [clip.samples().shape for clip in sources.speech["test"].clips] == [(32_000,)] * 2
    assert sources.noise["test"].clips[0].samples().shape == (80_000,)


def test_everything_that_is_missing_is_named_at_once(tmp_path):
    (tmp_path / "downloads/esc-50").mkdir(parents=True)
    (tmp_path / "downloads/esc-50/master.zip.part").touch()
    with pytest.raises(InputError) as error:
        open_sources("paper", ".")
    words = (
        "train-clean-100",
        "test-clean",
        "download timit",
        "noise_train",
        "noise_test",
        "master.zip.part' is half",
    )
    assert all(word in str(error.value) for word in words)


def test_real_files_of_librispeech_and_esc50(real_data):
    root = real_data("native/ESC-50").parent
    speech, noise = dry.librispeech(root, "train-clean-5"), dry.esc50(root)
    assert all(path.name.startswith(f"{speaker}-") for speaker, path in speech)
    assert Clip("", *speech[0]).voiced().mean() > 0.5
    assert {Clip("", *entry).samples().shape for entry in noise} == {(80_000,)}

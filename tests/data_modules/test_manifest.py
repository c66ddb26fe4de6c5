import math

import pytest

from data_modules.corpora.manifest import read_manifest
from data_modules.errors import InputError


@pytest.fixture
def manifest(tmp_path):
    (tmp_path / "takes").mkdir()
    (tmp_path / "takes" / "é 1.wav").touch()

    def read(text):
        (tmp_path / "manifest.csv").write_bytes(text.encode())
        return read_manifest(tmp_path / "manifest.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "audio,array,azimuth_deg,elevation_deg\ntakes/é 1.wav,pepper,10.5;-90,\n",
        '\ufeffTakes\r\nAudio;Array;Azimuth_deg;\r\ntakes\\é 1.wav;pepper;"10,5;270";\r\n;;;\r\n',
        "note\tazimuth deg\tarray\taudio\nloud\t10.5; 270\tpepper\ttakes/é 1.wav\n",
    ],
)
def test_manifests_as_people_save_them(manifest, text):
    (entry,) = manifest(text)
    assert (entry.audio.name, entry.azimuth_deg, len(entry.mics)) == ("é 1.wav", (10.5, 270), 4)
    assert all(map(math.isnan, entry.elevation_deg))


def test_a_channel_map_orders_the_microphones(manifest, tmp_path):
    mics = "{mu = (0.1, 0, 0)}, {mu = (-0.1, 0, 0)}"
    (tmp_path / "a.cfg").write_text(f"mapping: {{map: (3, 2)}} general: {{mics = ({mics})}}")
    (entry,) = manifest("audio,array,Azimuth (deg)\ntakes/é 1.wav,a.cfg,10")
    assert entry.mics[:, 0].tolist() == [-0.1, 0.1]


def test_a_huge_manifest_is_refused(manifest):
    with pytest.raises(InputError, match="limit of 50 MB"):
        manifest("\n" * 50_000_001)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("#2.wav,pepper,10,", "no file '#2.wav'"),
        ("takes/é 1.wav,peper,10,", "neither a preset nor a file"),
        ("gone.wav,pepper,10,", "no file 'gone.wav'"),
        ("takes/é 1.wav,pepper,north,", "not an angle"),
        ("takes/é 1.wav,pepper,10;20,5", "one elevation for each"),
        ("takes/é 1.wav,pepper,10,5,20", "5 cells"),
    ],
)
def test_a_bad_line_is_named(manifest, line, cause):
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        manifest(f"audio,array,azimuth_deg,elevation_deg\n{line}\n")

import numpy as np
import pytest

from data_modules.arrays import (
    Ambiguity,
    load_array,
    load_layout,
    presets,
    rotate,
    spacings,
    unit_vectors,
)
from data_modules.arrays.random import paper_array, varied_array
from data_modules.errors import InputError
from tests.helpers import LINE, SOLID, SQUARE

TRIANGLE = np.array([[0.04, 0, 0], [-0.02, 0.035, 0], [-0.02, -0.035, 0]])
ODAS = """# A device of five channels; the second microphone is not used.
version = "2.1";
raw: { fS = 16000; nChannels = 5; interface: { type = "file"; path = "a#{.raw"; } }
mapping: { map: (4, 0, 2, 3); }
general: {
    samplerate: { mu = 16000; sigma2 = 0.01; };
    mics = (
        { mu = ( +0.0400, +0.0000, +0.0000 ); angle = ( 80.0, 100.0 ); },
        { mu = ( +0.5, +0.5, 0 ) },  // { mu = ( 9, 9, 9 ) },
        { mu : [ -2e-2, +0.0350, 0.0 ]; }, /* mu = ( 8, 8, 8 ) */
        { mu = ( -0.0200, -0.0350, +0.0000 ); }
    );
};
"""
ACOULAR = """<?xml version="1.1" encoding="utf-8"?><MicArray name="three"><!-- <pos x="9"/> -->
  <pos Name="Point\t1" x="\t0.04 " y="0" z="0"/>
  <pos Name="Point 2" z="0" y="0.035" x="-0.02"/><pos X="-0.02" Y="-0.035" Z="0"/>
</MicArray>"""
ALIASES = "k0: &k0 [1, 1]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "x,y,z\n0.04,0,0\n-0.02,0.035,0\n-0.02,-0.035,0\n"),
        (
            "a.csv",
            "\ufeffMy "
            "array\r\n\r\nMic;X;Y\r\n1;0,04;0\r\n2;-0,02;0,035\r\n3;-0,02;-0,035\r\n;;\r\n",
        ),
        ("a.csv", "y (mm), x (mm)\n0, 40\n35, -20\n-35, -20\n"),
        ("a.csv", "0.04,0,0,\n-0.02,0.035,0,\n-0.02,-0.035,0,\n"),
        ("a.txt", "# room coordinates\n2.04  1  1.5\n1.98  1.035  1.5\n1.98  0.965  1.5\n"),
        ("a.txt", "# y_cm x_cm\n0 4\n# 9 9\n3.5 -2\n-3.5 -2\n"),
        ("a.txt", "0,04\t0\n-0,02\t0,035\n-0,02\t-0,035\n"),
        ("a.txt", "0,04 0,0\n-0,02 0,035\n-0,02 -0,035\n"),
        ("a.csv", 'Note,X [Millimetres],Y [mm]\n"a\nb",40,0\n,-20,35\n,-20,-35\n'),
        ("a.csv", ",40,0\n,-20,35\n,-20,-35\n# unit: mm\n"),
        ("a.yml", "Units: millimeters\nMics: [{x: 040, y: 0}, {X: -20, Y: 35}, [-20, -35, 0]]"),
        ("a.csv", "mic;x;y\n;[cm];[cm]\n1;4;0\n2;-2;3,5\n3;-2;-3,5\n"),
        ("a.xml", ACOULAR),
        ("a.cfg", ODAS),
        ("a.json", '{"positions_cm": [[4, 0], [-2, 3.5], [-2, -3.5]]}'),
        ("a.yaml", "- [4e-2, 0, 0]\n- [-0.02, 0.035, 0]\n- [-0.02, -0.035, 0]\n"),
    ],
)
def test_geometry_files_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    np.testing.assert_allclose(load_array(name), TRIANGLE, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("32,0\n0,32\n-32,0\n", "millimetres"),
        ("x,y\n0,0\n0.1,0\n0.1,0\n", "microphones 1 and 2"),
        ("x,y\n0,0\n0.1,O.2\n0.2,0\n", "line 3"),
        ("O.1,0\n0,0\n0.2,0.1\n", "line 1"),
        ("x,y\n0,04,0\n0,1,0,2\n", "line 2"),
        ("1,0.1,0,0\n2,0,0.1,0\n", "header"),
        ("x,y,z (in)\n0,0,0\n0.1,0,1\n", "not understood"),
        ("x,y\n0,0\n#DIV/0!,0.1\n0.2,0\n", "line 3"),
        (",0,0.01\n0.1,0.2,0\n0.2,0,0\n", "line 1"),
        ("", "no coordinates"),
        ("-1,0\n1,0\n", "centimetres"),
        ("x_mm,y_mm\n0.04,0\n0,0.04\n", "in metres, not mm"),
        ("1,0.04,0\n2,0,0.04\n3,0,0\n", "number the microphones"),
        ('x,y,note\n0,0,\n0.1,0,"left\n0,0.1,\n', "line 3.*not closed"),
        pytest.param("0.1,0.2\n" * 65, "give 2 to 64", id="many"),
        pytest.param("0.1,0.2\n" * 200_000, "limit of 1 MB", id="large"),
    ],
)
def test_a_bad_geometry_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_array("a.csv")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.cfg", ODAS.replace("+0.0400", "40"), "millimetres"),
        ("a.cfg", ODAS.replace("4, 0, 2, 3", "1, 2, 3"), "does not fit the 4"),
        ("a.cfg", ODAS[:-4], "is missing"),
        ("a.cfg", "general: { mics = 3 }", "not an ODAS"),
        ("a.xml", ACOULAR.replace('y="0.035"', ""), "microphone 1"),
        ("a.xml", ACOULAR[:-4], "not valid XML"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
        ("a.json", '{"unit": "inch", "mics": [[0, 0], [1, 0]]}', "'inch'"),
        ("a.json", "[" * 5000, "not valid JSON"),
        ("a.yaml", "[" * 100, "30 deep"),
        ("a.yaml", ALIASES, "aliases expanded"),
        ("a.yaml", "&a [*a]", "aliases expanded"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_document_names_its_fault(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        load_array(name)


def test_a_file_may_give_each_microphones_channel(tmp_path):
    (tmp_path / "a.cfg").write_text(ODAS)
    assert load_layout("a.cfg")[2:] == ([3, 1, 2], 5)
    (tmp_path / "a.csv").write_text("channel,x,y\n2,0,0\n3,0.1,0\n1,0,0.1\n")
    assert load_layout("a.csv").channels == [1, 2, 0]


def test_a_stated_unit_is_believed():
    np.testing.assert_allclose(load_array(TRIANGLE * 1000, unit="mm"), TRIANGLE, atol=1e-9)


def test_every_preset_is_valid_and_a_misspelt_one_gets_a_hint():
    for name, preset in presets().items():
        assert load_array(name).shape == (len(preset["positions_m"]), 3) and preset["source"]
    with pytest.raises(InputError, match="Did you mean 'respeaker_usb_4mic'"):
        load_array("respeaker-usb-4mic")


@pytest.mark.parametrize(
    ("mics", "heard", "reported"),
    [
        (SOLID, (300, -30), (300, -30)),
        (SQUARE, (300, -30), (300, 30)),
        (LINE, (300, 0), (60, 0)),
        (rotate(LINE, 90), (150, 0), (30, 0)),
        (SQUARE[:, [0, 2, 1]], (300, -30), (60, -30)),
    ],
)
def test_mirror_images_fold_to_one_side(mics, heard, reported):
    folded = Ambiguity.of(mics).fold(unit_vectors(*heard))
    np.testing.assert_allclose(folded, unit_vectors(*reported), atol=1e-9)


def test_a_vertical_line_is_refused():
    with pytest.raises(InputError, match="vertical line"):
        Ambiguity.of(LINE[:, ::-1])


@pytest.mark.parametrize(
    ("channels", "closest", "farthest"), [(4, 4, 9), (8, 2.5, 11), (12, 1, 13)]
)
def test_dynamic_arrays_obey_equation_25(channels, closest, farthest):
    rng = np.random.default_rng(0)
    for _ in range(50):
        apart_cm = 100 * spacings(paper_array(rng, channels))[np.triu_indices(channels, 1)]
        assert closest <= apart_cm.min() <= apart_cm.max() <= farthest


def test_varied_arrays_cover_every_shape_and_size():
    rng = np.random.default_rng(0)
    arrays = [varied_array(rng, int(rng.integers(2, 33))) for _ in range(400)]
    spans = [spacings(load_array(mics)).max() for mics in arrays]
    assert 0.03 <= min(spans) < 0.05 and 0.45 < max(spans) < 0.501
    assert {Ambiguity.of(mics).shape for mics in arrays} == {"line", "plane", "solid"}

"""The commands that the docs show do run, on small inputs, and their links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer.main

from data_modules.arrays import load_array
from ssl_bench import cli
from tests.corpora import write_audio
from tests.helpers import talker

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TRIANGLE = np.array([[0.04, 0, 0], [-0.02, 0.035, 0], [-0.02, -0.035, 0]])

OTHERS_PROGRAMS = ("source", "pip", "wandb", "sbatch")
SMALLER = {
    "evaluate": ["--count", "2", "profile=smoke"],
    "simulate": ["--count", "1"],
    "sweep": ["--count", "1"],
    "reproduce": ["profile=smoke", "data.sources=embedded", "test_scenes=2"],
    "train": [
        "profile=smoke",
        "machine.devices=1",
        "training.epochs=1",
        "training.scenes_per_epoch=4",
        "training.validation_scenes=2",
        "training.core_hours=null",
    ],
    "fit-array": ["profile=smoke", "training.epochs=1"],
}
# These need the network, data or many minutes. Here only their options are checked.
ONLY_PARSED = re.compile(r"download \w|benchmark|rows=all|columns=measured|scripts/")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines()]


@pytest.fixture
def files():
    Path("mics.csv").write_text(blocks(ROOT / "docs/your-array.md", "csv")[0])
    mics = ", ".join(f"{{mu = ({x}, {y}, {z});}}" for x, y, z in TRIANGLE)
    Path("odas.cfg").write_text(f"general: {{ mics = ({mics}); }};")
    for name, azimuth in (("front", 0), ("left", 70), ("meeting", 200)):
        write_audio(Path(f"{name}.wav"), audio := talker(TRIANGLE, azimuth, seconds=2))
    for number, channel in enumerate(audio):
        write_audio(Path(f"mic{number}.wav"), channel[None])
    Path("raw.pcm").write_bytes((audio.T * 2**30).astype("<i4").tobytes())
    four = talker(load_array("respeaker_usb_4mic"), 40)
    write_audio(Path("four_channels.wav"), four)
    for name in ("take.flac", "take.wav"):
        write_audio(Path(name), np.pad(four, ((1, 1), (0, 0))))
    Path("results").symlink_to(ROOT / "results")
    Path("recordings").mkdir()
    manifest = "audio,array,azimuth_deg\n../meeting.wav,../mics.csv,200"
    Path("recordings/manifest.csv").write_text(manifest)


# The guide to adding a method needs its example's folder, and is run by test_evaluate.py.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.stem != "adding-a-method"], ids=lambda p: p.stem
)
def test_the_commands_of_a_page_run(page, command, files):
    for line in commands(page):
        words, stdin = shlex.split(line, comments=True), None
        if "|" in words:
            words, stdin = words[words.index("|") + 1 :], "take.wav"
        if "<" in words:
            words, stdin = words[:-2], words[-1]
        words = [str(path) for word in words for path in _expanded(word)]
        if words[0] == "make":
            subprocess.run(["make", "-n", "-C", ROOT, *words[1:]], check=True, capture_output=True)
        elif words[0] == "python":
            assert (ROOT / words[1]).is_file()
            if not ONLY_PARSED.search(line):
                subprocess.run([sys.executable, ROOT / words[1], *words[2:]], check=True)
        elif words[0] not in OTHERS_PROGRAMS:
            assert words[0] == "ssl-bench", line
            if ONLY_PARSED.search(line):
                typer.main.get_command(cli.app).commands[words[1]].make_context("", words[2:])
            else:
                outcome = command(*words[1:], *SMALLER.get(words[1], []), stdin=stdin)
                assert outcome.status == 0, (line, outcome.err)


def _expanded(word):
    return sorted(Path().glob(word)) if "*" in word else [word]


def test_the_readmes_example_finds_the_talker(files, capsys):
    exec(blocks(PAGES[0], "python")[0])
    assert abs(float(capsys.readouterr().out.split()[0]) - 200) < 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]

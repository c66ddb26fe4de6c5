"""Redraw the pictures of the docs, from the shipped weights and those in results/.

python scripts/draw_figures.py [FOLDER]
"""

import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import ssl_bench
from data_modules.scenes import SceneSet
from data_modules.sources import open_sources
from ssl_bench.bench.curves import progress_panels
from ssl_bench.config import load_experiment
from ssl_bench.plots.results import lines_figure
from ssl_bench.plots.tracks import plot_results
from ssl_bench.saved import about_weights, find_weights

ROOT = Path(__file__).parents[1]
NETWORKS = ["crnn-4", "crnn-12", "unet-srp", "neural-srp", "gi-doaenet"]
WALKING = ["array=respeaker_usb_4mic", "talkers=[2]", "duration_s=10", "snr_db=[15,15]"]


def draw_curves(weights: Iterable[Path], path: Path) -> None:
    abouts = {load_experiment(a["experiment"]).label: a for a in map(about_weights, weights)}
    lines_figure(progress_panels(abouts)).savefig(path, dpi=90)


def draw_tracks(path: Path) -> None:
    """Of the first validation scene in which one talker walks and one stands."""
    data = load_experiment(None, [f"data.sets.realistic-long.{key}" for key in WALKING]).data
    scenes = SceneSet(data.scene_set("realistic-long"), open_sources("embedded"), "val")
    walkers = (sum(len(p) > 1 for p in scenes.draw(at).acoustics.paths) for at in count())
    example = scenes.example(next(at for at, number in enumerate(walkers) if number == 1))
    result = ssl_bench.load("beamvote").localize(example.audio, scenes.sample_rate, example.mics)
    plot_results([("Two talkers round a ReSpeaker, one of them walking (simulated)", result)], path)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs"
    draw_curves(map(find_weights, NETWORKS), folder / "curves.png")
    draw_curves(sorted(ROOT.glob("results/*.pt")), folder / "core-hours.png")
    draw_tracks(folder / "tracks.png")

"""The command that writes scenes to files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from data_modules.errors import InputError, unknown


def simulate(
    arguments: Annotated[
        list[str] | None,
        Argument(
            metavar="[SET] [KEY=VALUE]...", help="A set of scenes (see `list`); by default dynamic."
        ),
    ] = None,
    count: Annotated[int, Option(min=1, help="How many scenes.")] = 10,
    split: Annotated[str, Option(help="train, val or test.")] = "test",
    output: Annotated[
        Path | None, Option("--output", "-o", help="A new folder; by default in runs/.")
    ] = None,
) -> None:
    """Write scenes as audio, with their arrays, labels and a manifest."""
    from data_modules.scenes import SceneSet
    from data_modules.scenes.files import write_scenes
    from data_modules.sources import SPLITS, open_sources
    from ssl_bench.config import load_experiment
    from ssl_bench.progress import tracked
    from ssl_bench.training.runs import digest

    overrides = list(arguments or [])
    name = overrides.pop(0) if overrides and "=" not in overrides[0] else "dynamic"
    if split not in SPLITS:
        raise unknown("split", split, SPLITS)
    config = load_experiment(None, overrides)
    data = config.data
    scenes = SceneSet(
        data.scene_set(name), open_sources(data.sources, data.root), split, config.seed, data.root
    )
    if output and output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"'{output}' already holds something. Choose a new or empty folder.")
    output = output or Path(config.runs) / f"scenes-{name}-{digest([scenes.identity(), count])}"
    print(write_scenes(scenes, tracked(range(count), f"Simulating {name}"), output))

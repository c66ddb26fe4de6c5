"""The `ssl-bench` command. Each command imports what it needs, so that `--help` is quick."""

import os
import sys
import warnings

import typer

from data_modules.errors import InputError
from ssl_bench.allocator import keep_large_blocks
from ssl_bench.cli import checking, downloads, experiments, listing, live, recordings, scenes, speed

app = typer.Typer(
    help="Sound source localization with any microphone array.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(recordings.localize)
app.command()(live.stream)
app.command()(checking.check_array)
app.command()(recordings.export)
app.command()(experiments.reproduce)
app.command()(experiments.train)
app.command()(experiments.fit_array)
app.command()(experiments.evaluate)
app.command()(experiments.sweep)
app.command()(scenes.simulate)
app.command()(speed.benchmark)
app.command()(downloads.download)
app.command("list")(listing.list_names)


def main() -> None:
    keep_large_blocks()
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        app()
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(
            f"Error: {error}. Check the path, its permissions and the free space.", file=sys.stderr
        )
        sys.exit(2)

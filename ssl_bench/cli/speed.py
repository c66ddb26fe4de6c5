"""The command that times us and our peers."""

import json
from typing import Annotated

from typer import Argument, Option

from ssl_bench.speed.cases import DEFAULT_GROUPS, GROUPS


def benchmark(
    groups: Annotated[
        list[str] | None,
        Argument(help=f"Of {', '.join(GROUPS)}. By default {' and '.join(DEFAULT_GROUPS)}."),
    ] = None,
    one_thread: Annotated[bool, Option("--one-thread", help="Skip the run on all cores.")] = False,
    seconds: Annotated[float, Option(min=0, help="For which each call is repeated.")] = 1.5,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """Time us and each installed peer in turn, on one thread and on all."""
    from ssl_bench.speed.report import markdown, run_cases

    records = run_cases(groups or DEFAULT_GROUPS, one_thread, seconds)
    print("\n".join(map(json.dumps, records)) if as_json else markdown(records))

"""Progress of long work, on standard error."""

import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_LOG_EVERY_S = 30

_Item = TypeVar("_Item")


class Bar:
    """A bar with the time left on a terminal; elsewhere, a line now and then."""

    def __init__(self, title: str, total: int | None, done: int = 0) -> None:
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            TextColumn("left"),
            console=console,
            transient=True,
            speed_estimate_period=600,
            disable=not console.is_terminal,
        )
        self._task = self._progress.add_task(title, total=total, completed=done)
        self._logged = time.monotonic()
        self._progress.start()

    def advance(self, steps: int = 1) -> None:
        self._progress.advance(self._task, steps)
        if not console.is_terminal and time.monotonic() - self._logged > _LOG_EVERY_S:
            self._logged, task = time.monotonic(), self._progress.tasks[0]
            if task.time_remaining is not None:
                left = timedelta(seconds=task.time_remaining)
                console.print(f"{task.description}: {task.percentage:.0f}%, {left} left")

    def __enter__(self) -> "Bar":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._progress.live.stop()


def tracked(items: Sequence[_Item], title: str) -> Iterator[_Item]:
    with Bar(title, len(items)) as bar:
        for item in items:
            yield item
            bar.advance()

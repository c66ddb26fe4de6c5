import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from data_modules.sources import open_sources
from ssl_bench import cli

_REAL_DATA = os.environ.get("SSL_BENCH_DATA") and Path(os.environ["SSL_BENCH_DATA"]).resolve()


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test starts in an empty folder, and sees none of the user's data."""
    monkeypatch.delenv("SSL_BENCH_DATA", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user-cache"))
    monkeypatch.setattr("ssl_bench.engine._BUILD_AFTER_S", float("inf"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def real_data():
    """Gives the path of something under $SSL_BENCH_DATA, or skips the test."""

    def find(relative):
        if not _REAL_DATA or not (_REAL_DATA / relative).exists():
            pytest.skip(f"needs {relative} under $SSL_BENCH_DATA")
        return _REAL_DATA / relative

    return find


@pytest.fixture(scope="session")
def embedded():
    return open_sources("embedded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `ssl-bench` in this process."""

    def run(*arguments, stdin=None):
        monkeypatch.setattr(sys, "argv", ["ssl-bench", *map(str, arguments)])
        with Path(stdin).open("rb") if stdin else io.BytesIO() as source:
            monkeypatch.setattr(sys, "stdin", source)
            with pytest.raises(SystemExit) as stop:
                cli.main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run

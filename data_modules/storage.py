"""Where data lives, and writing files so that a crash loses nothing."""

import json
import os
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from data_modules.errors import InputError


def data_root(chosen: str | None = None, create: bool = False) -> Path:
    """The folder of all corpora: `chosen`, else $SSL_BENCH_DATA, else the user's data folder."""
    named = chosen or os.environ.get("SSL_BENCH_DATA")
    if not named:
        return platformdirs.user_data_path("ssl-bench")
    root = Path(named).expanduser()
    if create:
        root.mkdir(parents=True, exist_ok=True)
    if not root.is_dir():
        raise InputError(
            f"The data folder '{root}' does not exist. Correct or unset SSL_BENCH_DATA (data.root)."
        )
    return root


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def file_stamp(path: Path) -> tuple[str, int, int]:
    """Changes whenever the file is written."""
    status = path.stat()
    return path.name, status.st_size, status.st_mtime_ns


def sampled_checksum(path: Path) -> tuple[int, int]:
    """Of a file's size and its middle: quick on a large corpus, and the same for a copy."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(size // 2)
        return size, zlib.crc32(file.read(8192))


def cached_json(path: Path, compute: Callable[[], Any]) -> Any:
    if not path.exists():
        write_text(path, json.dumps(compute()))
    return json.loads(read_text(path))


def read_text(path: Path, max_bytes: int | None = None) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_bytes and max_bytes + 1)
    except UnicodeDecodeError:
        raise InputError(f"'{path}' is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}. Check the path.") from None
    if max_bytes and len(text.encode()) > max_bytes:
        raise InputError(
            f"'{path}' is over the limit of {max_bytes / 1e6:g} MB for its kind of file. "
            "Check that it is the right file, or shorten it."
        )
    return text

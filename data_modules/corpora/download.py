"""Fetching the catalogue's files. What appears under its final name is always complete."""

import hashlib
import http.client
import shutil
import tarfile
import urllib.error
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import filelock

from data_modules.corpora.catalogue import CATALOGUE, File
from data_modules.corpora.folders import MissingCorpus, find_part
from data_modules.errors import InputError

_CHUNK = 2**18
_TIMEOUT_S = 60

Watcher = Callable[[Iterable[bytes], str, int, int], Iterable[bytes]]
"""Passes on the chunks of a named download, given its total bytes and those already there."""


def download(name: str, root: Path, watch: Watcher, mirror: str | None = None) -> Path:
    """Fetch what is missing of an item, from `mirror/<file name>` if given. Returns its folder."""
    item, staging = CATALOGUE[name], root / "downloads" / name
    staging.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(staging / ".lock"):
        missing = [file for file in item.files if not _present(name, root, file)]
        for url in dict.fromkeys(file.url for file in missing):
            files = [file for file in missing if file.url == url]
            path = staging / url.rsplit("/", 1)[1]
            supplied = path.exists()  # by the user, or by a run that stopped while unpacking
            if supplied:
                _verify(path, files[0].checksum)
            else:
                _fetch(
                    f"{mirror.rstrip('/')}/{path.name}" if mirror else url,
                    path,
                    files[0].checksum,
                    watch,
                )
            (root / item.folder).mkdir(exist_ok=True)
            if files[0].archive:
                _unpack(path, [file.part for file in files], root / item.folder)
                if not supplied:
                    path.unlink()
            else:
                path.replace(root / item.folder / files[0].part)
    return find_part(root, name)


def _present(name: str, root: Path, file: File) -> bool:
    if not file.archive:
        return (root / CATALOGUE[name].folder / file.part).exists()
    try:
        return any(find_part(root, name, file.part).iterdir())
    except MissingCorpus:
        return False


def _fetch(url: str, path: Path, checksum: str | None, watch: Watcher) -> None:
    partial = path.with_name(f"{path.name}.part")
    have = partial.stat().st_size if partial.exists() else 0
    try:
        request = urllib.request.Request(url, headers={"Range": f"bytes={have}-"} if have else {})
        with urllib.request.urlopen(request, timeout=_TIMEOUT_S) as response:
            have *= response.status == 206  # a server may ignore the range and start again
            coming = int(response.headers.get("Content-Length", 0))
            with partial.open("ab" if have else "wb") as file:
                chunks = iter(lambda: response.read(_CHUNK), b"")
                file.writelines(watch(chunks, path.name, have + coming if coming else 0, have))
        if partial.stat().st_size < have + coming:
            raise http.client.HTTPException("the connection closed early")
    except (OSError, ValueError, http.client.HTTPException) as error:
        if not (isinstance(error, urllib.error.HTTPError) and error.code == 416):  # nothing is left
            raise InputError(
                f"Cannot fetch {url} to '{partial}': {error}. Run the command again to go on."
            ) from None
    partial.replace(path)
    _verify(path, checksum)


def _verify(path: Path, checksum: str | None) -> None:
    if checksum is None:
        return
    kind, expected = checksum.split(":")
    start = hashlib.md5() if kind == "md5" else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        found = hashlib.file_digest(file, lambda: start).hexdigest()
    if found != expected:
        raise InputError(
            f"'{path}' is incomplete, damaged or changed at its source: its checksum is {found}, "
            f"not {expected}. Delete it and run the command again, or unpack it yourself."
        )


def _unpack(archive: Path, parts: list[str], target: Path) -> None:
    scratch = archive.with_name(".unpacking")
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        if archive.suffix == ".zip":
            with zipfile.ZipFile(archive) as zipped:
                zipped.extractall(scratch)  # makes no link, and drops any `..` from a name
        else:
            with tarfile.open(archive) as tarred:
                tarred.extractall(scratch, filter="data")
        for part in parts:
            found = [
                path for path in scratch.rglob(part) if path.is_dir() and not path.is_symlink()
            ]
            if not found:
                raise InputError(
                    f"'{archive}' has no folder '{part}'. Delete it and run the command again."
                )
            min(found, key=lambda path: len(path.parts)).replace(target / part)
    except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(
            f"'{archive}' is incomplete or unsafe ({error}). Delete it and run the command again."
        ) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)

"""The command that fetches corpora and published weights."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from typer import Argument, Option

from data_modules.corpora.catalogue import CATALOGUE
from data_modules.errors import unknown
from data_modules.storage import data_root


def download(
    names: Annotated[list[str] | None, Argument(help="Leave out to see what there is.")] = None,
    root: Annotated[
        str | None, Option(help="By default $SSL_BENCH_DATA, or your data folder.")
    ] = None,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="Take the same file names from here.")
    ] = None,
) -> None:
    """Fetch open corpora and the authors' checkpoints; for licensed ones, say how."""
    from data_modules.corpora.download import download

    for name in (chosen := [name.lower() for name in names or []]):
        if name not in CATALOGUE:
            raise unknown("download", name, CATALOGUE)
    folder = data_root(root, create=bool(chosen))
    for name in chosen:
        item = CATALOGUE[name]
        if item.files:
            print(download(name, folder, _watch, mirror))
        else:
            print(
                f"{name} cannot be fetched from here. "
                f"{item.instructions} It belongs in '{folder / item.folder}'."
            )
    if not chosen:
        print(f"Downloads go to '{folder}'.")
        for name, item in CATALOGUE.items():
            print(f"  {name:12} {item.about}")


def _watch(chunks: Iterable[bytes], name: str, total: int, done: int) -> Iterator[bytes]:
    from ssl_bench.progress import Bar

    with Bar(name, total or None, done) as bar:
        for chunk in chunks:
            yield chunk
            bar.advance(len(chunk))

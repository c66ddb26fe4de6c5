"""Finding a corpus under the data root, however its archive was unpacked."""

from pathlib import Path

from data_modules.corpora.catalogue import CATALOGUE
from data_modules.errors import InputError

SPLITS = ("train", "val", "test")

_DEPTH = 3


class MissingCorpus(InputError):
    """A corpus is absent altogether, as opposed to being damaged."""


def find_part(root: Path, corpus: str, part: str = "") -> Path:
    """The corpus's folder, or the folder named `part` in it. Letter case is ignored."""
    entry = CATALOGUE[corpus]
    level = [
        p
        for p in subfolders(root)
        if p.name.lower().removesuffix("-master") == entry.folder.lower()
    ]
    for _ in range(_DEPTH + 1):
        for folder in level:
            if not part or folder.name.lower() == part.lower():
                return folder
        level = [inner for folder in level for inner in subfolders(folder)]
    partial = sorted(root.glob(f"downloads/{corpus}/*.part"))
    if partial:
        raise MissingCorpus(
            f"'{partial[0]}' is half downloaded. Go on with `ssl-bench download {corpus}`."
        )
    raise MissingCorpus(
        f"'{root / entry.folder / part}' is missing. See `ssl-bench download {corpus}`."
    )


def subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.is_dir())


def required(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"'{path}' is missing. Unpack the corpus again, in its latest release.")
    return path

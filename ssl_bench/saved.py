"""Opening weights: shipped ones, checkpoints, and the files of GI-DOAEnet's authors."""

import csv
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from data_modules.errors import InputError
from data_modules.storage import read_text
from ssl_bench import checkpoint
from ssl_bench.models import SpectrumModel, build_model

_SHIPPED = Path(__file__).with_name("weights")

# Names in ESC-50 hold the Freesound recording's number, and those in LibriSpeech the speaker's.
_ORIGINS = {"freesound": r"\d-(\d+)-[A-Z](?:-\d+)?", "librispeech": r"(\d+)-\d+-\d{4}"}

_AUTHORS_KEY = "CIFE.init_BN.weight"
_AUTHORS_CONSTANTS = ("STFT.", "MPE.")
_AUTHORS_NAMES = {
    r"^CIFE\.init_BN": "input_norm",
    r"^CIFE\.init_ConvBlock\.conv1d": "input_conv",
    r"^CIFE\.init_ConvBlock\.norm": "conv_norm",
    r"^CIFE\.ResidualConvBlocks": "extractor",
    r"^STDPBs\.dualpath_block_list": "dual_path",
    r"^SSMBs\.ResidualConvBlocks": "mapping.blocks",
    r"^SSMBs\.mapping_layers": "mapping.heads",
    r"pw_conv1d": "pointwise",
    r"dw_conv1d": "depthwise",
    r"pw_norm": "pointwise_norm",
    r"dw_norm": "depthwise_norm",
    r"mhsa\.in_proj_": "project.",
    r"mhsa\.out_proj": "merge",
    r"norm_mhsa": "attention_norm",
    r"norm_rnn": "rnn_norm",
    r"gamma$": "weight",
    r"beta$": "bias",
}


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.pt"))


def find_weights(name: str | Path) -> Path:
    """The file of a shipped name, of a checkpoint, or of a run's folder."""
    if name in shipped_names():
        return _SHIPPED / f"{name}.pt"
    path = Path(name).expanduser()
    path = path / "model.pt" if path.is_dir() else path
    if not path.is_file():
        raise InputError(
            f"There are no weights at '{path}'. Give a checkpoint, a finished run's folder "
            f"or one of: {', '.join(shipped_names())}."
        )
    return path


def open_weights(
    path: Path, classes: Collection[str] = (), encoding: str | None = None
) -> SpectrumModel:
    contents = checkpoint.read(path)
    if _AUTHORS_KEY in contents:
        return _from_authors(contents, path, encoding)
    return checkpoint.rebuild(contents, path, classes)


def about_weights(path: Path) -> dict[str, Any]:
    """What is known of their training: `scenes`, `sources` and `knows_shipped_data`."""
    contents = checkpoint.read(path)
    if _AUTHORS_KEY in contents:
        return {
            "scenes": 300 * 28_000,
            "sources": "LibriSpeech and MS-SNSD, by the paper's authors",
            "sources_kind": "paper",
        }
    about = contents.get("about", {})
    described = about.get("sources", "")  # release 0.1 recorded the kind only in these words
    kinds = (kind for kind in ("embedded", "paper") if described.startswith(f"the {kind}"))
    about = {"sources_kind": next(kinds, "folder"), **about}
    return {**about, "knows_shipped_data": True} if path.parent == _SHIPPED else about


def trained_shipped_weights(file_name: str) -> bool:
    """Whether the shipped weights heard this file, its recording or its speaker."""
    return _origin(file_name) in _shipped_origins()


@cache
def _shipped_origins() -> set[str]:
    tables = (
        csv.DictReader(read_text(path).splitlines())
        for path in _SHIPPED.glob("*-training-data.csv")
    )
    return {_origin(row["path"]) for table in tables for row in table}


def _origin(file_name: str) -> str:
    stem = Path(file_name).stem
    for kind, pattern in _ORIGINS.items():
        if match := re.fullmatch(pattern, stem):
            return f"{kind}:{match[1]}"
    return stem


def _from_authors(entries: dict[str, Any], path: Path, encoding: str | None) -> SpectrumModel:
    published = re.fullmatch(r"GI_DOAEnet_(PM|FM)\.tar", path.name)
    if not (encoding := encoding or (published and published[1]) or None):
        raise InputError(
            f"'{path}' is in the format of GI-DOAEnet's authors, which does not record its "
            "position encoding. Keep the published name (GI_DOAEnet_PM.tar or GI_DOAEnet_FM.tar), "
            "or pass encoding='PM' or 'FM' (--encoding)."
        )
    weights = {}
    for key, value in entries.items():
        if not key.startswith(_AUTHORS_CONSTANTS):
            for theirs, ours in _AUTHORS_NAMES.items():
                key = re.sub(theirs, ours, key)
            weights[key] = value.squeeze(-1) if key.endswith("pointwise.weight") else value
    return checkpoint.with_weights(build_model("gi-doaenet", {"encoding": encoding}), weights, path)

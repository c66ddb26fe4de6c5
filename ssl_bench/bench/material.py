"""What a column or `--data` names: a set of scenes, a recorded corpus or a manifest."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from data_modules.corpora import rsl2019
from data_modules.corpora.event_corpora import EVENT_CORPORA
from data_modules.corpora.locata import read_locata
from data_modules.corpora.manifest import manifest_corpus
from data_modules.corpora.realman import read_realman
from data_modules.corpora.recording import Corpus
from data_modules.errors import InputError, unknown
from data_modules.scenes import SceneSet
from data_modules.sources import Sources, open_sources
from data_modules.storage import data_root
from ssl_bench.bench.calibration import find_orientation
from ssl_bench.config import DataConfig, Recorded
from ssl_bench.saved import trained_shipped_weights


class Material:
    def __init__(
        self,
        data: DataConfig,
        split: str,
        seed: int,
        weights: Iterable[dict[str, Any]],
        sources: Sources | None = None,
    ) -> None:
        """`weights` says how each trained model to be scored was made, so that leaks can be met."""
        self._data, self._split, self._seed, self._weights = data, split, seed, list(weights)
        self._opened = sources  # else they are opened only if scenes are asked for

    @cached_property
    def _sources(self) -> Sources:
        return self._opened or open_sources(self._data.sources, self._data.root)

    @cached_property
    def _test_sources(self) -> Sources:
        """What the shipped weights trained on is left out for every model alike."""
        if not any(about.get("knows_shipped_data") for about in self._weights):
            return self._sources
        return self._sources.without(
            lambda clip: trained_shipped_weights(clip.name), "known to the shipped weights"
        )

    def _leak_notes(self) -> list[str]:
        """Other weights' training clips are not on record, so they can only be warned of."""
        sources = self._sources
        if sources.kind == "embedded":
            return []
        others = {
            about["sources"]
            for about in self._weights
            if "sources" in about and not about.get("knows_shipped_data")
            if about["sources_kind"] == "folder"
            or about["sources_kind"] not in ("embedded", sources.kind)
        }
        return [
            f"Weights trained on {other} may have heard these test sounds; "
            "do not compare them here."
            for other in sorted(others)
            if sources.name not in other
        ]

    def is_simulated(self, name: str) -> bool:
        return name in self._data.sets

    def corpus(self, name: str, limit: int | None) -> Corpus:
        """At most `limit` items. Raises `MissingCorpus` for a recorded corpus that is absent."""
        data = self._data
        if self.is_simulated(name):
            assert limit is not None
            scenes = SceneSet(
                data.sets[name], self._test_sources, self._split, self._seed, data.root
            )
            corpus = scenes.as_corpus(limit)
            return replace(corpus, notes=[*corpus.notes, *self._leak_notes()])
        if name in data.recorded:
            whole = _recorded(name, data.recorded[name], data_root(data.root))
        elif Path(name).suffix or Path(name).exists():
            whole = manifest_corpus(
                Path(name) / "manifest.csv" if Path(name).is_dir() else Path(name)
            )
        else:
            raise unknown(
                "data (no manifest, set of scenes or corpus)", name, [*data.sets, *data.recorded]
            )
        if limit is None or limit >= whole.size:
            return whole
        chosen = np.linspace(0, whole.size - 1, limit).round().astype(int).tolist()
        note = f"Of the {whole.size} recordings of '{name}', {limit} evenly spread ones are scored."
        return replace(
            whole,
            size=limit,
            recording=lambda index: whole.recording(chosen[index]),
            identity=[whole.identity, limit],
            notes=[*whole.notes, note],
        )


def _recorded(name: str, settings: Recorded, root: Path) -> Corpus:
    if not settings.splits:
        raise InputError(f"data.recorded.{name}.splits is empty. Name at least one.")
    if settings.corpus == "locata":
        return read_locata(root, settings.array, settings.tasks, settings.splits)
    if settings.corpus == "realman":
        return read_realman(root, settings.splits, settings.channels)
    if settings.corpus in EVENT_CORPORA:
        return EVENT_CORPORA[settings.corpus](root, splits=settings.splits)
    if settings.corpus != "rsl2019":
        raise unknown("corpus", settings.corpus, ("locata", "realman", "rsl2019", *EVENT_CORPORA))
    if settings.orientation not in (choices := ("auto", *rsl2019.ORIENTATIONS)):
        raise unknown("orientation", settings.orientation, choices)
    files = [file for split in settings.splits for file in rsl2019.speech_files(root, split)]
    orientation, report = settings.orientation, f"the orientation {settings.orientation} was given"
    if orientation == "auto":
        orientation, report = find_orientation(files)
    return rsl2019.read_rsl2019(
        files, orientation, f"RSL2019 {' and '.join(settings.splits)}: {report}."
    )

"""Finding dry sounds for each class of event."""

import zlib
from dataclasses import replace
from pathlib import Path

from data_modules.corpora import dry
from data_modules.corpora.folders import MissingCorpus
from data_modules.errors import unknown
from data_modules.events import CLASSES
from data_modules.sources.clips import Clip, Pool
from data_modules.sources.events import GENERATED_EVENTS
from data_modules.sources.library import SPLITS, Sources, clips_in

_GENERATED_CLIPS = {"train": 48, "val": 8, "test": 16}


def event_pool(sources: Sources, split: str, root: Path) -> tuple[Pool, str]:
    """The clips, and what they are: the sources' own `events` folder, NIGENS, or generated ones.

    Where they hold no speech, the sources' speech is that class.
    """
    clips, name = _found(sources, split, root)
    if not any(clip.group == "speech" for clip in clips):
        clips += [replace(clip, group="speech") for clip in sources.speech[split].clips]
    pool = Pool([replace(clip, event=True) for clip in clips], even=True)
    return pool, f"{name} ({', '.join(sorted(pool.groups))})"


def _found(sources: Sources, split: str, root: Path) -> tuple[list[Clip], str]:
    if sources.folder and (folder := sources.folder / "events").is_dir():
        return _class_folders(folder, split), "events from class folders"
    if sources.folder:
        try:
            listing = dry.nigens(root, split)
            return [Clip(f"{c}/{path.name}", c, path) for c, path in listing], "NIGENS' events"
        except MissingCorpus:
            pass
    clips = [
        Clip(f"{split}/{kind}/{number}", kind)
        for kind in GENERATED_EVENTS
        for number in range(_GENERATED_CLIPS[split])
    ]
    return clips, "speech and generated events"


def _class_folders(folder: Path, split: str) -> list[Clip]:
    """Without a level of splits, a tenth of each class's files validate and a tenth test."""
    divided = any((folder / name).is_dir() for name in SPLITS)
    clips = clips_in(folder / split if divided else folder)
    groups = Pool([replace(clip, group=clip.group.lower()) for clip in clips]).groups
    for name in sorted(groups.keys() - set(CLASSES)):
        raise unknown(f"class of event in '{folder}'", name, CLASSES)
    chosen = []
    for group in groups.values():
        group.sort(key=lambda clip: zlib.crc32(clip.name.encode()))
        held = max(1, len(group) // 10) * (len(group) > 2)
        shares = {"test": group[:held], "val": group[held : 2 * held], "train": group[2 * held :]}
        chosen += group if divided else shares[split]
    return chosen

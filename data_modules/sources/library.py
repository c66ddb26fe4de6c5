"""Finding speech and noise, and dividing them into splits that share no speaker."""

import hashlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from data_modules.audio import AUDIO_SUFFIXES
from data_modules.corpora import dry
from data_modules.corpora.folders import SPLITS, MissingCorpus
from data_modules.errors import InputError
from data_modules.sources.clips import CACHED_CLIPS, Clip, Pool
from data_modules.sources.generated import GENERATORS
from data_modules.storage import data_root

_EMBEDDED = Path(__file__).with_name("embedded")
_LAYOUT = (
    "Put audio in speech/<speaker>/ and noise/<class>/, with or without a level train, val and "
    "test between, or pass data.sources=embedded."
)


@dataclass(frozen=True)
class Sources:
    name: str
    speech: dict[str, Pool]  # by split
    noise: dict[str, Pool]
    kind: str = "folder"  # or "embedded", "paper"
    folder: Path | None = None  # where `events` may be; None if the embedded set was asked for

    def describe(self, split: str) -> str:
        speech, noise = self.speech[split], self.noise[split]
        return (
            f"{self.name} ({split} split: {len(speech.clips)} utterances by "
            f"{len(speech.groups)} speakers, {len(noise.clips)} noise clips)"
        )

    @cached_property
    def fingerprint(self) -> str:
        listing = [pool.listing for pools in (self.speech, self.noise) for pool in pools.values()]
        return hashlib.sha256(repr(listing).encode()).hexdigest()[:16]

    def without(self, unwanted: Callable[[Clip], bool], reason: str) -> "Sources":
        """These sources with some validation and test clips left out."""
        kinds, dropped = [dict(self.speech), dict(self.noise)], 0
        for pools in kinds:
            for split in ("val", "test"):
                kept = [clip for clip in pools[split].clips if not unwanted(clip)]
                if not kept:
                    raise InputError(
                        f"{self.name} has no {split} clips but those {reason}. Use other sounds."
                    )
                dropped += len(pools[split].clips) - len(kept)
                pools[split] = Pool(kept)
        name = f"{self.name}, less {dropped} clips {reason}"
        return Sources(name, kinds[0], kinds[1], self.kind, self.folder) if dropped else self

    def preload(self, split: str) -> None:
        """Decode a small split now, so that forked loader workers share it."""
        speech, noise = self.speech[split].clips, self.noise[split].clips
        if len(speech) + len(noise) <= CACHED_CLIPS:
            for clip in speech:
                clip.voiced()
            for clip in noise:
                clip.samples()


def open_sources(choice: str = "auto", root: str | None = None) -> Sources:
    """`choice` is a folder, "embedded", "paper", or "auto": the root's `dry`, else embedded.

    One kind serves all three splits, since one kind's test sounds may be another's training ones.
    """
    if choice == "paper":
        return _papers_corpora(data_root(root))
    if choice == "embedded":
        return _embedded()
    if choice != "auto":
        return _folder(Path(choice).expanduser())
    found = data_root(root)
    if (found / "dry").exists():
        return _folder(found / "dry")
    if (found / "speech").exists():
        return _folder(found)
    if found.is_dir() and not any(found.iterdir()):
        raise InputError(f"The data folder '{found}' is empty. {_LAYOUT}")
    return replace(_embedded(), folder=found)


def _embedded() -> Sources:
    noise = {
        split: Pool([Clip(f"{split}/{kind}/{n}", kind) for kind in GENERATORS for n in range(8)])
        for split in SPLITS
    }
    name = "the embedded set of synthetic speech and generated noise"
    return Sources(name, _split_pools(_EMBEDDED / "speech"), noise, "embedded")


def _papers_corpora(root: Path) -> Sources:
    readers: list[Callable[[], dry.Listing]] = [
        partial(dry.librispeech, root, "train-clean-100"),
        partial(dry.librispeech, root, "test-clean"),
        partial(dry.timit, root),
        partial(dry.ms_snsd, root, "noise_train"),
        partial(dry.ms_snsd, root, "noise_test"),
        partial(dry.esc50, root),
    ]
    pools, missing = [], []
    for read in readers:
        try:
            pools.append(
                Pool([Clip(f"{group}/{path.name}", group, path) for group, path in read()])
            )
        except MissingCorpus as error:
            missing.append(f"\n  {error}")
    if missing:
        raise InputError(
            f"The paper's corpora are not all there:{''.join(missing)}\n"
            "To train on other sounds instead, pass data.sources=auto."
        )
    speech, noise = (dict(zip(SPLITS, half, strict=True)) for half in (pools[:3], pools[3:]))
    name = "the paper's corpora: LibriSpeech, TIMIT, MS-SNSD and ESC-50"
    return Sources(name, speech, noise, "paper", root)


def _folder(folder: Path) -> Sources:
    if not folder.is_dir():
        raise InputError(f"The source folder '{folder}' does not exist. Correct data.sources.")
    speech, noise = _split_pools(folder / "speech"), _split_pools(folder / "noise")
    for first, second in (("train", "val"), ("train", "test"), ("val", "test")):
        for speaker in sorted(speech[first].groups.keys() & speech[second].groups.keys()):
            raise InputError(
                f"The speaker '{speaker}' is in both {first} and {second} of '{folder}/speech'. "
                "Keep each speaker in one split."
            )
    return Sources(f"the folder '{folder.resolve().name}'", speech, noise, folder=folder)


def _split_pools(folder: Path) -> dict[str, Pool]:
    if any((folder / split).is_dir() for split in SPLITS):
        return {split: Pool(clips_in(folder / split)) for split in SPLITS}
    clips = clips_in(folder)
    groups = sorted({clip.group for clip in clips}, key=lambda g: (zlib.crc32(g.encode()), g))
    if len(groups) < len(SPLITS):
        raise InputError(
            f"'{folder}' has {len(groups)} speakers or classes; separate train, val and test "
            f"splits need 3. {_LAYOUT}"
        )
    held = max(1, len(groups) // 10)
    chosen = {"train": groups[2 * held :], "val": groups[held : 2 * held], "test": groups[:held]}
    return {split: Pool([c for c in clips if c.group in chosen[split]]) for split in SPLITS}


def clips_in(folder: Path) -> list[Clip]:
    """A clip's group is its first folder; a loose file is a group by itself."""
    found = sorted(
        path.relative_to(folder)
        for entry in folder.glob("*")
        for path in (entry.rglob("*") if entry.is_dir() else [entry])
        if path.suffix.lower() in AUDIO_SUFFIXES and not path.name.startswith(".")
    )
    if not found:
        raise InputError(f"There is no audio in '{folder}'. {_LAYOUT}")
    return [Clip(path.as_posix(), path.parts[0], folder / path) for path in found]

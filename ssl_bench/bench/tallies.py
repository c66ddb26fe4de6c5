"""Scoring the pair-training paper's tasks: additive counts for each recording, in 0.1 s frames."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch

from data_modules.arrays import Ambiguity
from data_modules.corpora.recording import ClipTruth, Recording
from data_modules.errors import InputError
from data_modules.events import FRAMES_PER_S, SELD_CLASSES, Events
from data_modules.example import Truth
from ssl_bench.bench.scoring import frames_of
from ssl_bench.labels import FrameLabels, delay_labels
from ssl_bench.localizer import Localizer
from ssl_bench.metrics import Msld, Seld2021, accdoa_events
from ssl_bench.metrics.delays import DelayMisses
from ssl_bench.timing import latest_frames

THRESHOLDS = np.arange(1, 40) / 40
USUAL_THRESHOLD = 0.45


class Task(NamedTuple):
    tally: Callable[..., np.ndarray]  # of a localizer, a recording and the metric's `variant`
    figures: Callable[[np.ndarray], dict[str, np.ndarray]]  # of `[..., counts]` summed
    model_task: str | None  # the only kind of model that it can score, if so


def _reference(recording: Recording) -> Events:
    """On the side that the array can resolve."""
    truth = recording.truth()
    if isinstance(truth, ClipTruth):
        raise InputError("This table needs labels for each frame, which a manifest does not have.")
    events = truth.events() if isinstance(truth, Truth) else truth
    azimuth, elevation = Ambiguity.of(recording.mics).fold_angles(
        np.nan_to_num(events.azimuth_deg), events.elevation_deg
    )
    return Events(events.classes, azimuth, elevation + 0 * events.elevation_deg)


def _output(localizer: Localizer, recording: Recording, name: str, count: int) -> np.ndarray:
    """For each label frame, the mean of the model's frames that end in it, or else the latest."""
    pieces = [frames for frames in frames_of(localizer, recording) if len(frames.times_s)]
    if not pieces:
        raise InputError(f"'{recording.name}' is shorter than one frame. Remove it.")
    values = np.concatenate([getattr(frames, name) for frames in pieces])
    times_s = np.concatenate([frames.times_s for frames in pieces])
    ends = 1 + latest_frames(times_s, np.arange(count + 1) / FRAMES_PER_S)
    spans = zip(np.minimum(ends[:-1], ends[1:] - 1).clip(0), ends[1:].clip(1), strict=True)
    return np.array([values[start:end].mean(0) for start, end in spans])


def _speakers(localizer: Localizer, recording: Recording, variant: str) -> np.ndarray:
    events = _reference(recording)
    spectra = _output(localizer, recording, "spectrum", events.classes.shape[1])
    azimuths = np.where(events.classes >= 0, events.azimuth_deg, np.nan).T
    return Msld(variant, THRESHOLDS.tolist()).tally(spectra, azimuths)


def _speaker_figures(total: np.ndarray) -> dict[str, np.ndarray]:
    found, usual = Msld.summary(total), np.abs(THRESHOLDS - USUAL_THRESHOLD).argmin()
    figures = {}
    for subset in ("", "_1", "_2"):
        figures[f"mae{subset}_deg"] = found[f"mae_deg{subset}"]
        figures[f"acc{subset}_percent"] = 100 * found[f"acc{subset}"]
    return figures | {f"{k}_percent": 100 * found[k][..., usual] for k in ("precision", "recall")}


def _events(localizer: Localizer, recording: Recording, variant: str) -> np.ndarray:
    """Classes that no model has an output for count as interference."""
    events = _reference(recording)
    scored = events._replace(classes=np.where(events.classes < SELD_CLASSES, events.classes, -1))
    accdoa = _output(localizer, recording, "accdoa", events.classes.shape[1])
    return Seld2021.tally(scored, accdoa_events(accdoa))


def _event_figures(total: np.ndarray) -> dict[str, np.ndarray]:
    found = Seld2021.summary(total)
    return {key: found[key] for key in ("er", "le_deg", "seld")} | {
        f"{key}_percent": 100 * found[key] for key in ("f", "lr")
    }


def _delays(localizer: Localizer, recording: Recording, variant: str) -> np.ndarray:
    """Misses and active frames; then the misses of always answering zero."""
    classes, *angles = (torch.from_numpy(field)[None] for field in _reference(recording))
    labels = FrameLabels(classes >= 0, angles[0], angles[1], classes.clamp(min=0))
    mics = torch.from_numpy(recording.mics)[None]
    target = delay_labels(localizer.model, mics, labels)[0].amax(-2).transpose(0, 1)
    scores = torch.from_numpy(_output(localizer, recording, "delays", len(target)))
    zero = torch.arange(scores.shape[-1]).eq(scores.shape[-1] // 2).float().expand_as(scores)
    return np.append(DelayMisses.tally(scores, target), DelayMisses.tally(zero, target)[0])


def _delay_figures(total: Any) -> dict[str, np.ndarray]:
    misses, frames, zero_misses = np.moveaxis(total, -1, 0)
    with np.errstate(invalid="ignore"):
        return {
            "within_one_bin_percent": 100 * (1 - misses / frames),
            "always_zero_percent": 100 * (1 - zero_misses / frames),
        }


TASKS = {
    "msld": Task(_speakers, _speaker_figures, None),
    "seld": Task(_events, _event_figures, "events"),
    "delays": Task(_delays, _delay_figures, "delays"),
}

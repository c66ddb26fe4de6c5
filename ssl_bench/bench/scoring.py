"""Scoring one model on a corpus, recording by recording."""

import csv
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from data_modules.arrays import Ambiguity, angles_deg, unit_vectors
from data_modules.channels import named
from data_modules.corpora.recording import Corpus, Recording
from data_modules.errors import InputError
from data_modules.events import Events
from data_modules.example import DIRECTION_STEP, Truth
from data_modules.storage import read_text, write_text
from data_modules.tables import csv_text
from ssl_bench.decoding import pick_peaks
from ssl_bench.inference import Frames
from ssl_bench.live_channels import LiveChannels
from ssl_bench.localizer import Localizer
from ssl_bench.metrics import Accuracy10, MeanAbsoluteError, frame_errors, matched_error_deg
from ssl_bench.metrics.detection import talkers_found
from ssl_bench.progress import tracked
from ssl_bench.tracking import Tracker

_Done = TypeVar("_Done")


class Score(NamedTuple):
    """One recording. Its errors are NaN if no frame is active, or the output was not finite."""

    name: str
    channels: float
    talkers: float
    active_frames: float
    mae_deg: float
    acc10_percent: float
    folded: float = 0  # 1 if the array confuses azimuths, so that the truth was mirrored
    snr_db: float = math.nan
    rt60_s: float = math.nan
    found: float = math.nan  # with the count withheld
    phantoms: float = math.nan


def score_corpus(
    localizer: Localizer, corpus: Corpus, picker: str, title: str, detect: bool = False
) -> list[Score]:
    """`detect` also counts the talkers found and the phantoms."""
    return each_recording(partial(_score, localizer, picker=picker, detect=detect), corpus, title)


def each_recording(work: Callable[[Recording], _Done], corpus: Corpus, title: str) -> list[_Done]:
    with _one_thread_each() as pool:
        jobs = [pool.submit(lambda at: work(corpus.recording(at)), n) for n in range(corpus.size)]
        return [job.result() for job in tracked(jobs, title)]


def refusal(localizer: Localizer, corpus: Corpus) -> str | None:
    """Why the model cannot take the corpus's arrays, if it cannot."""
    try:
        for index in range(min(corpus.size, 32)):  # random arrays repeat their sizes by then
            localizer.model.check_array(corpus.recording(index).mics)
    except InputError:
        if localizer.model.fixed_array is not None:
            return "built for another array"
        return "too wide an array" if localizer.model.task == "delays" else "too many microphones"
    return None


def frames_of(localizer: Localizer, recording: Recording, detect: bool = False) -> Iterator[Frames]:
    """Every model gets every channel. `detect` marks the frames that `localize` takes for noise."""
    try:
        setup = localizer.setup(recording.mics, "m")
    except InputError as error:
        raise InputError(f"'{recording.name}': {error}") from None
    stream = LiveChannels(localizer.model, setup, None, recording.sample_rate, strict=detect)
    end = np.zeros((len(recording.mics), 0), np.float32)
    for block in chain(recording.blocks(), [end]):
        yield from (stretch.frames for stretch in stream.push(block, last=block is end))
    if stream.watch.ever_dead:
        warnings.warn(
            f"'{recording.name}' is scored although there is no signal on "
            f"{named(sorted(stream.watch.ever_dead))} for part or all of it.",
            stacklevel=2,
        )


def _score(localizer: Localizer, recording: Recording, picker: str, detect: bool) -> Score:
    tracker, times, spectra = Tracker(localizer.model), [], []
    for frames in frames_of(localizer, recording, detect):
        times.append(frames.times_s)
        spectra.append(frames.spectrum)
        if detect:
            tracker.update(frames)
    times_s, spectrum = np.concatenate(times), np.concatenate(spectra)
    del spectra
    if not len(times_s):
        raise InputError(f"'{recording.name}' is shorter than one frame. Remove it.")

    ambiguity, truth = Ambiguity.of(recording.mics), recording.truth()
    if isinstance(truth, Events):
        truth = Truth.of(truth)
    if isinstance(truth, Truth):
        truth = truth._replace(
            azimuth_deg=ambiguity.fold_angles(truth.azimuth_deg, truth.elevation_deg)[0]
        )
        errors, talkers = frame_errors(spectrum, times_s, truth, picker), _mean_azimuths(truth)
    else:
        talkers = ambiguity.fold_angles(*map(np.array, truth))[0].tolist()
        peaks = pick_peaks(spectrum.mean(0, keepdims=True), len(talkers), picker)
        errors = torch.tensor(matched_error_deg(np.array([talkers]), peaks) if talkers else [])

    usable = len(errors) and np.isfinite(spectrum).all()
    score = Score(
        recording.name,
        len(recording.mics),
        len(talkers),
        len(errors),
        MeanAbsoluteError.of_utterance(errors) if usable else math.nan,
        Accuracy10.of_utterance(errors) if usable else math.nan,
        int(ambiguity.shape != "solid" and not ambiguity.level),
        **recording.facts,
    )
    if not detect:
        return score
    sources = [source.azimuth_deg for source in tracker.sources()]
    found = talkers_found(talkers, sources)
    return score._replace(found=found, phantoms=len(sources) - found)


def _mean_azimuths(truth: Truth) -> list[float]:
    """Of each talker who speaks at all."""
    sums = (unit_vectors(truth.azimuth_deg, 0) * truth.voiced[:, ::DIRECTION_STEP, None]).sum(1)
    return angles_deg(sums[sums.any(1)])[0].tolist()


@contextmanager
def _one_thread_each() -> Iterator[ThreadPoolExecutor]:
    """Give PyTorch's threads a recording each, which scales better than sharing each operation."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def write_scores(scores: Sequence[Score], path: Path) -> None:
    write_text(path, csv_text([Score._fields, *scores]))


def read_scores(path: Path) -> list[Score]:
    rows = csv.DictReader(read_text(path).splitlines())
    return [
        Score(row.pop("name"), **{key: float(value) for key, value in row.items()}) for row in rows
    ]

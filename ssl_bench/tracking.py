"""From spectra to sources, frame by frame and with no look ahead."""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ssl_bench.decoding import SEPARATION_DEG, local_maxima, pick_peaks
from ssl_bench.inference import Frames
from ssl_bench.models.base import AZIMUTH_BINS, SpectrumModel

HOLD_S = 0.5
"""A peak that has not become a source is dropped after this long unheard."""

MEMORY_S = 600.0
"""A source silent for longer gets a new id when it returns."""

_GATE_DEG = 15.0
_FOLLOW_S = 0.25  # the time constant with which a track follows its peaks
_EVIDENCE_S = 0.55  # of peaks at the threshold, to become a source
_LEAK_S = 1.0
_RIPPLE = 0.95


@dataclass(frozen=True)
class Source:
    """One talker, with any pauses. The direction is the mean while it was heard."""

    id: int
    azimuth_deg: float
    elevation_deg: float | None
    start_s: float
    end_s: float
    confidence: float  # the mean height of its peaks


class Sighting(NamedTuple):
    """Where a source was heard in one frame."""

    time_s: float
    id: int
    azimuth_deg: float


@dataclass
class _Track:
    start_s: float
    end_s: float
    azimuth_deg: float  # now
    id: int | None = None
    evidence: float = 0.0
    frames: int = 0
    weight: float = 0.0
    direction: complex = 0j
    elevation: float = 0.0  # weighted sum; NaN if unknown

    def add(
        self, time_s: float, azimuth_deg: float, elevation_deg: float, height: float, step_s: float
    ) -> None:
        self.evidence = self.evidence * math.exp((self.end_s - time_s) / _LEAK_S) + height * step_s
        self.end_s = time_s
        self.frames += 1
        self.weight += height
        self.direction += cmath.rect(height, math.radians(azimuth_deg))
        self.elevation += height * elevation_deg
        share = max(height / self.weight, min(1, step_s / _FOLLOW_S))
        self.azimuth_deg = (self.azimuth_deg + share * _turn(self.azimuth_deg, azimuth_deg)) % 360

    def source(self, id: int) -> Source:
        elevation = self.elevation / self.weight
        return Source(
            id,
            round(math.degrees(cmath.phase(self.direction)), 6) % 360,
            None if math.isnan(elevation) else elevation,
            self.start_s,
            self.end_s,
            self.weight / self.frames,
        )


def _turn(from_deg: float, to_deg: float) -> float:
    return (to_deg - from_deg + 180) % 360 - 180


def _one_hill(spectrum: np.ndarray, peak: int, higher: int) -> bool:
    """Whether `peak` is a mere ripple on the way to `higher`, as a coarse grid leaves."""
    turn = round(_turn(peak, higher))
    between = np.arange(peak, peak + turn, 1 if turn > 0 else -1) % AZIMUTH_BINS
    return bool(spectrum[between].min() > _RIPPLE * spectrum[peak])


class Tracker:
    """High enough peaks join the nearest track; one with enough evidence is a source."""

    def __init__(self, model: SpectrumModel) -> None:
        self._threshold, self._side_lobe_share = model.threshold, model.side_lobe_share
        self._step_s = model.timing.hop / model.timing.sample_rate
        self._open: list[_Track] = []
        self._sources: list[_Track] = []  # by id
        self._summed = _SummedSpectrum()

    def update(self, frames: Frames) -> list[Sighting]:
        self._summed.add(frames)
        if frames.spectrum.max(initial=0) < self._threshold:
            return []
        side_lobes = self._side_lobe_share * frames.spectrum.max(1, keepdims=True)
        found = local_maxima(frames.spectrum) & (
            frames.spectrum >= np.maximum(side_lobes, self._threshold)
        )
        sightings = []
        for frame in np.flatnonzero(found.any(1) & frames.audible):
            time_s, bins = float(frames.times_s[frame]), np.flatnonzero(found[frame])
            self._open = [
                track
                for track in self._open
                if time_s - track.end_s <= (HOLD_S if track.id is None else MEMORY_S)
            ]
            taken: list[int] = []
            for height, peak in sorted(
                zip(frames.spectrum[frame, bins].tolist(), bins.tolist(), strict=True)
            )[::-1]:
                if any(abs(_turn(peak, other)) < SEPARATION_DEG for other in taken):
                    continue
                if any(_one_hill(frames.spectrum[frame], peak, other) for other in taken):
                    continue
                taken.append(peak)
                elevation = (
                    math.nan
                    if frames.elevation_deg is None
                    else float(frames.elevation_deg[frame, peak])
                )
                track = self._track_for(peak, time_s)
                track.add(time_s, peak, elevation, height, self._step_s)
                self._confirm(track)
                if track.id is not None:
                    sightings.append(Sighting(time_s, track.id, track.azimuth_deg))
        return sightings

    def source(self, id: int) -> Source:
        return self._sources[id].source(id)

    def sources(self, count: int | None = None) -> list[Source]:
        """All sources so far, or the `count` most heard.

        If there are too few, the highest other peaks of the summed spectrum make up the number.
        """
        heard = sorted(range(len(self._sources)), key=lambda id: -self._sources[id].weight)
        sources = [self.source(id) for id in sorted(heard[:count])]
        if count and len(sources) < count:
            for track in self._summed.peaks(count + 3 * len(sources)):
                apart = (abs(_turn(track.azimuth_deg, s.azimuth_deg)) for s in sources)
                if len(sources) < count and min(apart, default=180) >= SEPARATION_DEG:
                    sources.append(track.source(len(sources)))
        return sources

    def _track_for(self, peak: int, time_s: float) -> _Track:
        """The nearest track that has no peak yet in this frame, sources first; else a new one."""
        near = [
            (track.id is None, apart, index)
            for index, track in enumerate(self._open)
            if track.end_s < time_s and (apart := abs(_turn(track.azimuth_deg, peak))) <= _GATE_DEG
        ]
        if near:
            return self._open[min(near)[2]]
        self._open.append(_Track(time_s, time_s, peak))
        return self._open[-1]

    def _confirm(self, track: _Track) -> None:
        if track.id is None and track.evidence >= _EVIDENCE_S * self._threshold:
            track.id = len(self._sources)
            self._sources.append(track)


class _SummedSpectrum:
    """The spectrum over all audible frames, for when the count is given."""

    def __init__(self) -> None:
        self._total, self._elevation = np.zeros((2, AZIMUTH_BINS))
        self._frames, self._start_s, self._end_s = 0, math.inf, 0.0

    def add(self, frames: Frames) -> None:
        if frames.audible.any():
            spectrum, times_s = (
                frames.spectrum * frames.audible[:, None],
                frames.times_s[frames.audible],
            )
            self._total += spectrum.sum(0)
            self._elevation += (
                np.nan if frames.elevation_deg is None else (spectrum * frames.elevation_deg).sum(0)
            )
            self._frames += len(times_s)
            self._start_s, self._end_s = min(self._start_s, float(times_s[0])), float(times_s[-1])

    def peaks(self, count: int) -> list[_Track]:
        mean = self._total / max(self._frames, 1)
        return [
            _Track(
                self._start_s,
                self._end_s,
                peak,
                frames=self._frames,
                weight=float(self._total[peak]),
                direction=cmath.rect(1, math.radians(peak)),
                elevation=float(self._elevation[peak]),
            )
            for peak in pick_peaks(mean[None], count)[0].tolist()
            if mean[peak] > 0
        ]

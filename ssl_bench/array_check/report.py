"""From recordings to faults, each with its remedy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from data_modules.arrays import Ambiguity, spacings
from data_modules.arrays.directions import SPEED_OF_SOUND
from data_modules.audio import require_finite, require_rate
from data_modules.channels import Selection, named
from data_modules.errors import InputError
from data_modules.takes import Take
from ssl_bench.array_check.delays import Delays, measure
from ssl_bench.array_check.explanations import Explanation, Fit, two_ways

_BLOCK_S = 4
_DETOUR = 1.35  # the way round a sphere is 1.29 times its diameter
_MARGIN_M = 0.015


class Fault(NamedTuple):
    kind: str
    channels: list[int]  # of the audio
    message: str


class Correction(NamedTuple):
    cause: str
    positions_m: list[list[float]]


@dataclass
class Report:
    faults: list[Fault] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)  # all that fit the recordings
    notes: list[str] = field(default_factory=list)
    settled: bool = False  # whether the one correction is certain


def check(
    takes: Sequence[Take], mics: np.ndarray, selection: Selection, azimuths_deg: Sequence[float]
) -> Report:
    """`azimuths_deg` has each recording's one talker, or is empty."""
    Ambiguity.of(mics)
    report, measured = Report(), [_measured(take, mics, selection) for take in takes]
    for take, delays in zip(takes, measured, strict=True):
        where = f"{take}: " if len(takes) > 1 else ""
        report.faults += [
            Fault(kind, channels, where + message)
            for kind, channels, message in _channel_faults(delays, mics, selection)
        ]
    if not azimuths_deg:
        report.notes.append(
            "To check the order of the channels and the axes, record one talker and give --azimuth."
        )
    elif {fault.kind for fault in report.faults} - {"delay"}:
        report.notes.append("Correct these faults, then check the directions again.")
    else:
        _check_directions(report, measured, mics, selection, azimuths_deg)
    return report


def _measured(take: Take, mics: np.ndarray, selection: Selection) -> Delays:
    def blocks() -> Iterator[np.ndarray]:
        for block in map(selection.take, take.blocks(_BLOCK_S)):
            require_finite(block, "The audio")
            yield block

    try:
        require_rate(take.sample_rate)
        return measure(blocks(), take.sample_rate, _DETOUR * spacings(mics) + _MARGIN_M)
    except InputError as error:
        raise InputError(f"{take}: {error}") from None


def _channel_faults(delays: Delays, mics: np.ndarray, selection: Selection) -> Iterator[Fault]:
    def fault(kind: str, microphones: Sequence[int], message: str) -> Fault:
        channels = selection.numbers(microphones)
        return Fault(kind, channels, message.format(named(channels)))

    if delays.dead:
        text = "No signal, or far too little, on {}. Check the wiring, the gain and --channels."
        yield fault("dead", delays.dead, text)
    live = [k for k in range(len(mics)) if k not in delays.dead]
    for first in list(live):
        if first in live and (copies := [k for k in live if k > first and delays.copied[first, k]]):
            text = "The same samples are on {}. Record each microphone's raw channel."
            yield fault("duplicate", [first, *copies], text)
            live = [k for k in live if k not in copies]
    if len(live) < 2:
        return
    if alone := [k for k in live if delays.related[k, live].sum() < 2]:
        yield fault(
            "unrelated",
            alone,
            "The sound on {} is heard on no other channel. Record a few seconds of speech near "
            "the array, with every microphone on one recorder.",
        )
        live = [k for k in live if k not in alone]
    if flipped := _culprits(delays.inverted, live):
        yield fault("polarity", flipped, "The signal is inverted on {}. Reverse it or its wires.")
    if late := _culprits(delays.beyond_reach, live):
        excess = np.abs(delays.lead_m) - spacings(mics)
        suspect = delays.beyond_reach * np.outer(*[np.isin(range(len(mics)), live)] * 2)
        pair = np.unravel_index((excess * suspect).argmax(), excess.shape)
        heard_ms, most_ms = (
            1000 * abs(metres[pair]) / SPEED_OF_SOUND for metres in (delays.lead_m, spacings(mics))
        )
        yield fault(
            "delay",
            late,
            f"Impossible delay on {{}}: {heard_ms:.2f} ms between "
            f"{named(selection.numbers(map(int, pair)))}, whose spacing allows {most_ms:.2f} ms. "
            "Check that all channels share one clock, and their order, the unit and the rate.",
        )


def _culprits(bad_pairs: np.ndarray, live: list[int]) -> list[int]:
    """Few channels that between them are in every bad pair."""
    bad, culprits = bad_pairs[np.ix_(live, live)], []
    while bad.any():
        worst = len(live) - 1 - bad.sum(1)[::-1].argmax()
        bad[worst] = bad[:, worst] = False
        culprits.append(live[worst])
    return sorted(culprits)


def _leads_m(delays: Delays) -> tuple[np.ndarray, np.ndarray]:
    """Each channel's lead about the mean, and how far each pair's own lead departs from those."""
    leads = delays.lead_m.mean(1)
    for _ in range(10):  # medians let a few pairs follow an echo
        leads = (leads + np.median(delays.lead_m + leads, 1)) / 2
    return leads - leads.mean(), np.abs(delays.lead_m - leads[:, None] + leads)


def _check_directions(
    report: Report,
    measured: list[Delays],
    mics: np.ndarray,
    selection: Selection,
    azimuths_deg: Sequence[float],
) -> None:
    if report.faults and max(np.abs(d.lead_m).max() for d in measured) > 2 * spacings(mics).max():
        return  # no order of the channels explains such a delay
    leads, departures = map(np.array, zip(*map(_leads_m, measured), strict=True))
    fit = Fit(mics, leads)
    groups: list[list[Explanation]] = []
    for found in fit.explanations(azimuths_deg):
        if group := next((group for group in groups if fit.alike(group[0], found)), None):
            group.append(found)
        else:
            groups.append([found])
    causes = [_cause(group, selection) for group in groups]
    again = f"Record the talker at about {(azimuths_deg[0] + 70) % 360:.0f} degrees too"
    if len(azimuths_deg) > 1:
        again = "Record the talker in a further direction, not opposite another"
    again += ", and give all recordings, each with its --azimuth."

    if groups and groups[0][0] == fit.as_given:
        report.notes.append("The geometry fits the given directions.")
        if causes[1:]:
            report.notes.append(f"It would fit as well if {_some(causes[1:])}. {again}")
    elif (departures > fit.slack_m).mean((1, 2)).max() > 0.1:
        report.faults.append(
            Fault(
                "unclear",
                [],
                "The delays do not come from one direction. Record one talker who stands still, "
                "1 to 2 m from the array, in a quiet room.",
            )
        )
    elif not groups:
        report.faults.append(
            Fault(
                "geometry",
                [],
                "No order, turn or mirror image of the geometry fits the given directions. Check "
                "the coordinates, their unit and each --azimuth.",
            )
        )
    else:
        report.corrections = [
            Correction(cause, (group[0].apply(mics).round(6) + 0.0).tolist())
            for cause, group in zip(causes, groups, strict=True)
        ]
        # With one direction, some reordering or other fits almost any delays.
        first = groups[0][0]
        plain = len(first.moved) + 2 * bool(first.mirrored or first.turn_deg) <= 2
        report.settled = len(groups) == 1 and (plain or two_ways(azimuths_deg))
        message = f"The geometry does not fit the given directions: {causes[0]}."
        if not report.settled:
            message = (
                "The geometry does not fit the given directions, and they cannot tell why. "
                f"Perhaps {_some(causes)}. {again}"
            )
        moved = selection.numbers(first.moved) if report.settled else []
        report.faults = [Fault("geometry", moved, message)]  # it explains any impossible delay


def _cause(group: list[Explanation], selection: Selection) -> str:
    """One geometry, which a symmetrical array reaches in several ways."""

    def words(found: Explanation) -> str:
        parts = []
        if moved := selection.numbers(found.moved):
            parts.append(f"{named(moved)} are {'swapped' if len(moved) == 2 else 'out of order'}")
        if found.mirrored:
            parts.append(f"the array is mirrored about the line at {found.turn_deg // 2} degrees")
        elif found.turn_deg:
            parts.append(f"the array is turned {found.turn_deg} degrees counter-clockwise")
        return " and ".join(parts)

    first, *others = map(words, group)
    return f"{first} (or, which is the same, {others[0]})" if others else first


def _some(causes: list[str]) -> str:
    more = f"; or in {len(causes) - 4} other ways" if len(causes) > 4 else ""
    return "; or ".join(causes[:4]) + more

"""The geometries that fit when each microphone heard talkers in known directions."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from data_modules.arrays import Ambiguity, circular_distance_deg, rotate, unit_vectors

TOLERANCE_DEG = 12
"""How far a stated direction may be off."""

_AZIMUTHS = np.arange(360)
_STRETCHES = (1.0, 1.2)  # sound that bends round a housing makes an array seem larger
_MIRROR = np.array([1, -1, 1])


class Explanation(NamedTuple):
    """Microphone k is at the given position `order[k]`, mirrored in y if so, and then turned."""

    order: tuple[int, ...]
    mirrored: bool = False
    turn_deg: int = 0

    @property
    def moved(self) -> list[int]:
        return [k for k, position in enumerate(self.order) if k != position]

    def apply(self, mics: np.ndarray) -> np.ndarray:
        ordered = mics[list(self.order)]
        return rotate(ordered * _MIRROR if self.mirrored else ordered, self.turn_deg)


class Fit:
    """Plane waves against `[recordings, microphones]` leads, in metres about their mean."""

    def __init__(self, mics: np.ndarray, leads_m: np.ndarray) -> None:
        self._mics, self._leads = mics - mics.mean(0), leads_m
        self._radius = np.linalg.norm(self._mics, axis=1).max()
        self.slack_m = 0.15 * self._radius + 0.003
        # To a line, elevation and azimuth sound alike, so it is allowed less of the first.
        highest = 30 if Ambiguity.of(mics).shape == "line" else 55
        elevations = np.arange(-highest, highest + 1, 5)
        waves = unit_vectors(_AZIMUTHS[:, None], elevations)
        self._waves = np.concatenate([stretch * waves for stretch in _STRETCHES], 1)
        self._energy = ((self._waves @ self._mics.T) ** 2).mean(-1)
        self._oddness = np.concatenate([np.abs(elevations) + 100 * (s - 1) for s in _STRETCHES])
        self.as_given = Explanation(tuple(range(len(mics))))

    def errors(self, order: Sequence[int]) -> np.ndarray:
        """`[recordings, 360]`: the misfit of a talker at each azimuth, infinite where too large."""
        mics, rows = self._mics[list(order)], []
        for leads in self._leads:
            squares = self._energy - 2 * self._waves @ (leads @ mics) / len(mics) + leads.var()
            error = np.sqrt(squares.clip(0))
            best = self._waves.reshape(-1, 3)[error.argmin()]
            fits = np.abs(mics @ best - leads).max() <= self.slack_m
            near = fits & (error <= error.min() + 0.02 * self._radius)
            # Of equal fits, a level talker and a bare array are the likeliest.
            rows.append(np.where(near, error + 1e-4 * self._radius * self._oddness, np.inf).min(1))
        return np.array(rows)

    def explanations(self, azimuths_deg: Sequence[float]) -> list[Explanation]:
        """Those with the fewest faults. If the given geometry fits, it comes first."""
        single: list[Explanation] = []
        double: list[Explanation] = []
        for order in self._orders():
            for found in self._placements(order, azimuths_deg):
                faults = bool(found.moved) + bool(found.mirrored or found.turn_deg)
                (single if faults < 2 else double).append(found)
        plainest = sorted(single, key=lambda e: (bool(e.mirrored or e.turn_deg), e.mirrored))
        if two_ways(azimuths_deg):
            return plainest or [*self._reorderings(azimuths_deg), *double]
        return plainest or [*double, *self._reorderings(azimuths_deg)]

    def alike(self, a: Explanation, b: Explanation) -> bool:
        """Whether two explanations put each microphone in the same place."""
        apart = np.linalg.norm(a.apply(self._mics)[:, None] - b.apply(self._mics), axis=-1)
        close = apart.diagonal().max() <= np.radians(TOLERANCE_DEG) * self._radius
        return bool(close and (apart.argmin(1) == np.arange(len(apart))).all())

    def _orders(self) -> Iterator[tuple[int, ...]]:
        given = self.as_given.order
        yield given
        for a, b in combinations(given, 2):
            yield tuple({a: b, b: a}.get(k, k) for k in given)

    def _placements(
        self, order: tuple[int, ...], azimuths_deg: Sequence[float]
    ) -> Iterator[Explanation]:
        errors = self.errors(order)
        if np.isinf(errors).all(1).any():
            return
        steps = np.arange(-TOLERANCE_DEG, TOLERANCE_DEG + 1)
        stated = np.round(azimuths_deg).astype(int)[:, None, None]
        for mirrored in (False, True):
            # Where the talkers would seem to be, for each turn and each error in their directions.
            seeming = stated + steps - _AZIMUTHS[:, None]
            seeming = (-seeming if mirrored else seeming) % 360
            cost = errors[np.arange(len(errors))[:, None, None], seeming]
            cost = (cost + 1e-4 * self._radius * steps**2).min(-1).sum(0)
            turn = 0 if not mirrored and np.isfinite(cost[0]) else int(cost.argmin())
            while np.isfinite(cost[turn]):
                yield Explanation(order, mirrored, turn)
                cost[_stretch_round(turn, np.isfinite(cost))] = np.inf
                turn = int(cost.argmin())

    def _reorderings(self, azimuths_deg: Sequence[float]) -> Iterator[Explanation]:
        """Any order at all: each channel goes to the position that would hear what it heard."""
        orders: dict[tuple[int, ...], None] = {}
        for elevation_deg in (0, 20, -20, 40, -40):
            expected = unit_vectors(azimuths_deg, elevation_deg) @ self._mics.T
            cost = ((self._leads[:, :, None] - expected[:, None]) ** 2).sum(0)
            orders[tuple(linear_sum_assignment(cost)[1].tolist())] = None
        for order in orders:
            if Explanation(order) in self._placements(order, azimuths_deg):
                yield Explanation(order)


def two_ways(azimuths_deg: Sequence[float]) -> bool:
    """Whether some two directions are neither the same nor opposite."""
    apart = circular_distance_deg(np.array(azimuths_deg)[:, None], azimuths_deg)
    return bool((np.abs(apart - 90) < 90 - 2 * TOLERANCE_DEG).any())


def _stretch_round(turn: int, feasible: np.ndarray) -> np.ndarray:
    """The turns that are one answer with `turn`: near it, or joined to it by feasible ones."""
    runs = np.cumsum(~np.roll(feasible, -turn))
    return np.roll((runs == 0) | (runs == runs[-1]), turn) | (
        circular_distance_deg(_AZIMUTHS, turn) <= TOLERANCE_DEG
    )

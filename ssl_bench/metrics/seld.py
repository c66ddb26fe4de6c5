"""Sound event localization and detection, by the location-aware metrics of DCASE2021."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from data_modules.arrays import angles_deg, unit_vectors
from data_modules.errors import InputError
from data_modules.events import FRAMES_PER_S, Events
from ssl_bench.detections import ACTIVE_LENGTH
from ssl_bench.metrics.tallies import Tallied, as_array, ratio

TOLERANCE_DEG = 20


class Seld2021(Tallied):
    """Error rate, F-score, localization error and recall, and the score that averages them.

    Counts are taken in segments of 1 s, and pooled over every class that occurs. Where either
    elevation is NaN, the azimuths alone are compared. With false alarms and no reference at all,
    `er` and `seld` are NaN.
    """

    def __init__(self) -> None:
        super().__init__(7)

    def update(self, reference: Events, prediction: Events) -> None:
        self.add(self.tally(reference, prediction))

    @staticmethod
    def tally(reference: Events, prediction: Events) -> np.ndarray:
        """One recording's TP, FP, FN, references, localized items, their degrees, and S + D + I."""
        frames, predicted = reference.classes.shape[1], prediction.classes.shape[1]
        if frames != predicted:
            raise InputError(
                f"The reference has {frames} frames and the prediction {predicted}. "
                "Cut both to the same length."
            )
        counts = np.zeros((6, -(-frames // FRAMES_PER_S)))
        for kind in np.setdiff1d(np.union1d(reference.classes, prediction.classes), -1):
            counts += _class_counts(_instances(reference, kind), _instances(prediction, kind))
        return np.append(counts.sum(1), np.maximum(counts[1], counts[2]).sum())

    @staticmethod
    def summary(total: ArrayLike) -> dict[str, np.ndarray]:
        """The figures of `[..., counts]`."""
        tp, fp, fn, references, localized, degrees, errors = np.moveaxis(as_array(total), -1, 0)
        er = ratio(errors, references, np.where(errors > 0, np.nan, 0))
        f = ratio(tp, tp + (fp + fn) / 2, 0)
        le_deg, lr = ratio(degrees, localized, 180), ratio(localized, localized + fn, 0)
        return {"er": er, "f": f, "le_deg": le_deg, "lr": lr, "seld": seld_score(er, f, le_deg, lr)}


def seld_score(
    er: np.ndarray, f: np.ndarray, error_deg: np.ndarray, recall: np.ndarray
) -> np.ndarray:
    return np.asarray((er + (1 - f) + error_deg / 180 + (1 - recall)) / 4)


def accdoa_events(accdoa: ArrayLike | Tensor, horizontal: bool = False) -> Events:
    """The classes whose vectors are longer than 0.5. `horizontal` drops z before anything else.

    Horizontal events have no elevation (NaN), so they are scored by azimuth alone.
    """
    vectors = accdoa_vectors(accdoa).swapaxes(0, 1) * [1, 1, not horizontal]
    active = np.linalg.norm(vectors, axis=-1) > ACTIVE_LENGTH
    classes, filled = _to_first_slots(active)
    azimuth, elevation = angles_deg(np.take_along_axis(vectors, classes[..., None], 0))
    return Events(
        np.where(filled, classes, -1),
        np.where(filled, azimuth, np.nan),
        np.where(filled & (not horizontal), elevation, np.nan),
    )


def accdoa_vectors(accdoa: ArrayLike | Tensor) -> np.ndarray:
    """`[frames, classes, 3]`, from frames that hold every class's x, then y, then z."""
    values = as_array(accdoa)
    if values.ndim != 2 or values.shape[1] % 3 or not values.shape[1]:
        raise InputError(f"ACCDOA has the shape {values.shape}. Give [frames, 3 * classes].")
    if not np.isfinite(values).all():
        raise InputError("ACCDOA holds NaN or infinite values. Check the model's weights.")
    return np.stack(np.split(values, 3, 1), -1)


def by_segment(values: np.ndarray) -> np.ndarray:
    """`[frames, ...]` as `[segments, 10, ...]`, the last segment filled up with zeros."""
    filling = np.zeros((-len(values) % FRAMES_PER_S, *values.shape[1:]), values.dtype)
    return np.concatenate([values, filling]).reshape(-1, FRAMES_PER_S, *values.shape[1:])


def _to_first_slots(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that `[rows, frames]` marks in each frame, in order, and which slots they fill."""
    rows = np.argsort(~chosen, axis=0, kind="stable")[: chosen.sum(0).max(initial=1)]
    return rows, np.take_along_axis(chosen, rows, 0)


def _instances(events: Events, kind: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One class's number in each frame, and its `[frames, tracks]` azimuths and elevations."""
    slots, filled = _to_first_slots(events.classes == kind)
    azimuth, elevation = (np.take_along_axis(angles, slots, 0).T for angles in events[1:])
    return filled.sum(0), as_array(azimuth), as_array(elevation)


def _class_counts(
    reference: tuple[np.ndarray, ...], prediction: tuple[np.ndarray, ...]
) -> np.ndarray:
    """`[6, segments]`: all of a tally but its last count."""
    (present, *truth), (found, *estimates) = reference, prediction
    distances = _distances_deg(*(a[:, :, None] for a in truth), *(a[:, None] for a in estimates))
    errors, matched = np.zeros(distances.shape[:2]), np.zeros(distances.shape[:2])
    for frame in np.flatnonzero(present * found):
        tracks, partners = linear_sum_assignment(distances[frame, : present[frame], : found[frame]])
        errors[frame, tracks], matched[frame, tracks] = distances[frame, tracks, partners], 1
    mean_deg = ratio(by_segment(errors).sum(1), by_segment(matched).sum(1))
    localized, tp = np.isfinite(mean_deg).sum(1), (mean_deg <= TOLERANCE_DEG).sum(1)
    references, predictions = by_segment(present).max(1), by_segment(found).max(1)
    # With both in a segment but in no common frame, the original counts each prediction as a miss.
    apart = (references > 0) & (predictions > 0) & (localized == 0)
    fp = np.where(apart, 0, localized - tp + np.maximum(predictions - references, 0))
    fn = np.where(apart, predictions, np.maximum(references - predictions, 0))
    return np.stack([tp, fp, fn, references, localized, np.nansum(mean_deg, 1)])


def _distances_deg(
    azimuth: np.ndarray, elevation: np.ndarray, to_azimuth: np.ndarray, to_elevation: np.ndarray
) -> np.ndarray:
    level = np.isnan(elevation + to_elevation)
    first = unit_vectors(azimuth, np.where(level, 0, elevation))
    second = unit_vectors(to_azimuth, np.where(level, 0, to_elevation))
    return np.degrees(np.arccos(np.clip((first * second).sum(-1), -1, 1)))

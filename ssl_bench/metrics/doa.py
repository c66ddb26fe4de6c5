"""MAE and ACC10 with the number of talkers given: GI-DOAEnet's eqs. 26 and 27."""

import numpy as np
import torch
from torch import Tensor
from torchmetrics import Metric

from data_modules.arrays import circular_distance_deg
from data_modules.example import Truth
from ssl_bench.decoding import pick_peaks
from ssl_bench.labels import frame_labels
from ssl_bench.timing import Timing, latest_frames

LABEL_TIMING = Timing(window=512, hop=128)


def matched_error_deg(truth: np.ndarray, estimates: np.ndarray) -> np.ndarray:
    """The mean error of the best pairing of `[..., sources]` azimuths."""
    truth, estimates = np.sort(truth % 360), np.sort(estimates % 360)
    # On a circle the best pairing keeps the cyclic order, so only rotations need trying.
    turns = (np.roll(estimates, turn, -1) for turn in range(truth.shape[-1]))
    return np.min([circular_distance_deg(truth, turned).mean(-1) for turned in turns], axis=0)


def frame_errors(
    spectrum: np.ndarray, times_s: np.ndarray, truth: Truth, picker: str = "local-maxima"
) -> Tensor:
    """The error on each active label frame, of the latest estimate made by then.

    Before a model's first estimate, it is scored on an empty spectrum.
    """
    labels = frame_labels(truth, LABEL_TIMING)
    active, azimuth_deg = labels.active.cpu().numpy().T, labels.azimuth_deg.cpu().numpy().T
    counts = active.sum(1)
    latest = latest_frames(times_s, LABEL_TIMING.times_s(len(counts)))
    pieces = [
        np.zeros((1, spectrum.shape[1])),
        *np.array_split(spectrum, 1 + len(spectrum) // 4096),
    ]
    peaks = np.concatenate([pick_peaks(piece, counts.max(initial=0), picker) for piece in pieces])
    peaks = peaks[latest + 1]
    errors = np.zeros(len(counts))
    for count in np.unique(counts[counts > 0]):
        frames = counts == count
        azimuths = azimuth_deg[frames][active[frames]].reshape(-1, count)
        errors[frames] = matched_error_deg(azimuths, peaks[frames, :count])
    return torch.from_numpy(errors[counts > 0])


class _MeanOverUtterances(Metric):
    """Update with one utterance's `frame_errors`. One with no active frame does not count."""

    full_state_update = False
    total: Tensor
    count: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.add_state("total", torch.tensor(0.0), dist_reduce_fx="sum")
        self.add_state("count", torch.tensor(0), dist_reduce_fx="sum")

    @staticmethod
    def of_utterance(errors_deg: Tensor) -> float:
        raise NotImplementedError

    def update(self, errors_deg: Tensor) -> None:
        if len(errors_deg):
            self.total += self.of_utterance(errors_deg)
            self.count += 1

    def compute(self) -> Tensor:
        return self.total / self.count


class MeanAbsoluteError(_MeanOverUtterances):
    """In degrees."""

    higher_is_better = False

    @staticmethod
    def of_utterance(errors_deg: Tensor) -> float:
        return float(errors_deg.mean())


class Accuracy10(_MeanOverUtterances):
    """The percentage of frames whose error is within 10 degrees."""

    higher_is_better = True

    @staticmethod
    def of_utterance(errors_deg: Tensor) -> float:
        return 100 * float((errors_deg <= 10).double().mean())

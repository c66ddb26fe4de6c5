"""Finding RSL2019's channel order, which the corpus does not state."""

from pathlib import Path

import numpy as np

from data_modules.arrays import circular_distance_deg
from data_modules.corpora.rsl2019 import ORIENTATIONS
from data_modules.errors import InputError
from ssl_bench.localizer import load

_FILES = 12
_CLEAR_MARGIN_DEG = 20


def find_orientation(files: list[tuple[Path, int]]) -> tuple[str, str]:
    """The square's rotation or reflection that best fits SRP-PHAT to the labels, and a report."""
    by_label = {label: path for path, label in files}
    labels = sorted(by_label)[:: max(1, len(by_label) // _FILES)]
    localizer = load("srp-phat")
    heard = [
        localizer.localize(by_label[label], array="respeaker_usb_4mic").spectrum.sum(0).argmax()
        for label in labels
    ]
    errors = {
        name: float(
            circular_distance_deg(heard, [orientation.to_preset(label) for label in labels]).mean()
        )
        for name, orientation in ORIENTATIONS.items()
    }
    best, second = sorted(errors, key=errors.__getitem__)[:2]
    report = (
        f"SRP-PHAT on {len(labels)} files is off by {np.round(errors[best], 1)} degrees with "
        f"orientation {best}, and by {np.round(errors[second], 1)} with the next best, {second}"
    )
    if errors[second] - errors[best] < _CLEAR_MARGIN_DEG:
        raise InputError(
            f"The channel order of '{files[0][0]}' and its neighbours is unclear: {report}. "
            "State it, as in data.recorded.rsl-dev.orientation=45ccw."
        )
    return best, report

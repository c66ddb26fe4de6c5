"""What must hold for any array and direction, on seeded random ones."""

import numpy as np
import pytest

import ssl_bench
from data_modules.arrays import rotate
from tests.helpers import RATE, off_by, talker


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", ["beamvote", "srp-phat", "music"])
def test_rotation_turns_the_answer_and_gain_and_order_leave_it(name, seed):
    rng, localizer = np.random.default_rng(seed), ssl_bench.load(name)
    mics = rng.uniform(-0.07, 0.07, (rng.integers(4, 9), 3)) * [1, 1, seed % 2]
    truth, turn = rng.uniform(0, 360, 2)
    audio = talker(mics, truth, rng.uniform(0, 25), clip=4 * seed)

    def answer(audio, mics):
        (source,) = localizer.localize(audio, RATE, mics).sources
        return source.azimuth_deg

    found, order = answer(audio, mics), rng.permutation(len(mics))
    assert off_by(found, truth) <= 5
    assert off_by(answer(audio, rotate(mics, turn)), found + turn) <= 2
    assert off_by(answer(audio * 10 ** rng.uniform(-4, 2), mics), found) < 1
    assert off_by(answer(audio * rng.uniform(0.7, 1.4, (len(mics), 1)), mics), found) < 1
    assert off_by(answer(audio[order], mics[order]), found) < 1

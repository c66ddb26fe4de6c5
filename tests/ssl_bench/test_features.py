import numpy as np
import torch

from ssl_bench.features.running import running_means
from ssl_bench.features.spectra import covariance, gcc_phat, stft
from ssl_bench.features.srp import correlations, srp_tables
from ssl_bench.features.steering import direction_grid
from ssl_bench.models.music import _principal_projector
from ssl_bench.state import State
from ssl_bench.timing import Timing
from tests.helpers import SOLID, talker

SPECTRA = stft(torch.from_numpy(talker(SOLID, 70, seconds=0.2))[None], Timing())
FIRST, SECOND = np.triu_indices(len(SOLID), 1)
CROSS = np.exp(1j * (SPECTRA[0, FIRST].angle() - SPECTRA[0, SECOND].angle()).numpy())


def test_srp_maps_equal_the_sum_over_pairs_and_bins():
    directions, bins = direction_grid(12, [-40, 0, 55]), slice(1, 257)
    for mics in (SOLID / 4, SOLID, SOLID * 6):
        to_curve, to_map = srp_tables(torch.tensor(mics[None]).float(), directions, bins, Timing())
        delays_s = (mics[FIRST] - mics[SECOND]) @ directions.numpy().T / 343
        steering = np.exp(-2j * np.pi * np.arange(1, 257)[:, None] * 31.25 * delays_s[:, None])
        expected = (CROSS[..., bins] @ steering).real.mean(0) / 256
        np.testing.assert_allclose(
            (correlations(SPECTRA, bins, to_curve) @ to_map)[0], expected, atol=1e-4
        )


def test_gcc_phat_equals_the_inverse_fft():
    expected = np.roll(np.fft.irfft(CROSS), 16, -1)[..., :32]
    np.testing.assert_allclose(gcc_phat(SPECTRA, 32)[0], expected, atol=1e-5)


def test_musics_projector_is_that_of_the_leading_eigenvector():
    snapshots = torch.randn(5, 8, dtype=torch.cfloat, generator=torch.Generator().manual_seed(0))
    snapshots[:, 0] *= 4
    vector = torch.linalg.eigh(snapshots @ snapshots.mH)[1][:, -1:]
    expected = vector @ vector.mH
    found = _principal_projector(covariance(torch.view_as_real(snapshots)).view(5, 5))
    np.testing.assert_allclose(found, expected.real + expected.imag, atol=1e-4)


def test_running_means_weigh_the_past_exponentially():
    values = torch.randn(100, 2, generator=torch.Generator().manual_seed(0))
    lags = np.arange(100)[:, None] - np.arange(100)
    for span, found in zip((3, 40), running_means(values, (3.0, 40.0), State()), strict=True):
        weights = np.exp(-lags / span) * (lags >= 0)
        np.testing.assert_allclose(
            found, weights @ values.numpy() / weights.sum(1, keepdims=True), atol=1e-5
        )

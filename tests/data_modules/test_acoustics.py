import numpy as np
import pyroomacoustics as pra
import pytest
import scipy.signal

from data_modules.acoustics.builtin import room_responses
from data_modules.acoustics.images import LEAD, direct_paths, moving_direct_sound, reflections
from data_modules.acoustics.room import Room
from data_modules.acoustics.tails import DiffuseField, independent_tail
from data_modules.errors import InputError

SOURCE = np.array([1.2, 4.9, 1.7])
MICS = np.array([[3.0, 2.1, 1.2], [3.05, 2.16, 1.23]])
ROOM = Room((4.585, 6.903, 3.144), 0.6)


def peer_responses(room, order):
    """From time zero, and with our 1 / (4 pi d) gain."""
    pra.constants.set("rir_hpf_enable", False)
    absorption, _ = pra.inverse_sabine(room.rt60_s, room.size_m)
    peer = pra.ShoeBox(room.size_m, fs=16_000, materials=pra.Material(absorption), max_order=order)
    peer.add_source(SOURCE)
    peer.add_microphone_array(MICS.T)
    peer.compute_rir()
    lead = pra.constants.get("frac_delay_length") // 2
    return [rir[0][lead:] / (4 * np.pi) for rir in peer.rir]


def test_direct_path_has_the_delay_and_gain_of_pyroomacoustics():
    ours = direct_paths(SOURCE, MICS, 400)[:, LEAD:]
    for mine, theirs, mic in zip(ours, peer_responses(ROOM, 0), MICS, strict=True):
        peaks = [scipy.signal.resample(np.pad(x, (0, 400))[:400], 8000) for x in (mine, theirs)]
        assert peaks[0].argmax() / 20 == pytest.approx(peaks[1].argmax() / 20, abs=0.06)
        assert peaks[0].argmax() / 20 == pytest.approx(
            np.linalg.norm(mic - SOURCE) / 343 * 16_000, abs=0.06
        )
        assert peaks[0].max() == pytest.approx(peaks[1].max(), rel=0.02)


def test_early_reflections_match_pyroomacoustics():
    ours = (direct_paths(SOURCE, MICS, 1400) + reflections(ROOM, SOURCE, MICS, 1400, 1))[:, LEAD:]
    low_pass = scipy.signal.firwin(63, 6000, fs=16_000)  # the pulses differ only near 8 kHz
    for mine, theirs in zip(ours, peer_responses(ROOM, 16), strict=True):
        mine, theirs = (np.convolve(x, low_pass)[:1280] for x in (mine, theirs))
        assert np.linalg.norm(mine - theirs) < 0.02 * np.linalg.norm(theirs)


def test_the_papers_walls_flip_the_sign():
    flipped, kept = (reflections(ROOM, SOURCE, MICS, 260, sign) for sign in (-1, 1))
    first = np.abs(kept[0]).argmax()
    assert kept[0, first] > 0
    assert flipped[0, first] == pytest.approx(-kept[0, first], rel=0.1)


@pytest.mark.parametrize("rt60_s", [0.3, 0.6])
def test_reverberation_time_is_as_asked_and_near_pyroomacoustics(rt60_s):
    room = Room(ROOM.size_m, rt60_s)
    ours = room_responses(room, SOURCE[None], MICS, np.random.default_rng(0))[0].mix()[0]
    theirs = peer_responses(room, pra.inverse_sabine(rt60_s, room.size_m)[1])[0]
    high_pass = scipy.signal.butter(2, 100, "high", fs=16_000, output="sos")
    measured = [
        pra.experimental.measure_rt60(scipy.signal.sosfilt(high_pass, x), 16_000, decay_db=20)
        for x in (ours, theirs)
    ]
    assert measured[0] == pytest.approx(rt60_s, rel=0.12)
    assert measured[0] == pytest.approx(measured[1], rel=0.2)


def test_an_impossible_room_states_its_minimum():
    with pytest.raises(InputError, match=r"minimum is 0\.107 s"):
        Room((4, 7, 2.8), 0.1)


def test_a_distant_source_in_a_dry_hall_still_arrives():
    source, mics = np.array([[7.0, 26, 2]]), np.array([[7.0, 3, 2], [7.1, 3, 2]])
    response = room_responses(Room((15, 29.6, 5.7), 0.32), source, mics, np.random.default_rng(0))
    assert np.abs(response[0].mix()[0]).argmax() - LEAD == round(23 / 343 * 16_000)


def test_only_the_realistic_tail_has_diffuse_coherence():
    rng, mics = np.random.default_rng(0), np.array([[0, 0, 0], [0.08, 0, 0]])
    diffuse = DiffuseField(mics).tail(rng, 160_000, 1e6, 1e6)
    hertz, cross = scipy.signal.csd(*diffuse, fs=16_000, nperseg=64, detrend=False)
    coherence = cross.real / scipy.signal.welch(diffuse[0], 16_000, nperseg=64, detrend=False)[1]
    assert np.abs(coherence - np.sinc(2 * hertz * 0.08 / 343)).max() < 0.08
    independent = independent_tail(rng, 2, 160_000, 1e6)
    assert abs(np.corrcoef(independent)[0, 1]) < 0.02
    assert [diffuse.var(), independent.var()] == pytest.approx([1, 1], rel=0.03)


def test_a_moving_source_that_stands_still_sounds_like_a_static_one():
    signal = np.sin(np.arange(2000) * 0.7).astype(np.float32)
    moving = moving_direct_sound(signal, np.array([SOURCE, SOURCE]), MICS)
    static = scipy.signal.fftconvolve(signal[None], direct_paths(SOURCE, MICS, 400))[:, LEAD:]
    np.testing.assert_allclose(moving[:, 400:], static[:, 400:2000], atol=2e-4)

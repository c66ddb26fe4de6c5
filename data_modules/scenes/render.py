"""Convolving and mixing scenes: in batches, on whichever device holds them."""

import torch
from torch import Tensor
from torch.fft import irfft, rfft
from torch.nn.functional import pad

from data_modules.acoustics.images import LEAD
from data_modules.audio import SAMPLE_RATE
from data_modules.example import Example
from data_modules.scenes.noise import sensor_noise
from data_modules.scenes.scene import Scene
from data_modules.scenes.unmixed import Unmixed, parts_of

_RINGING = 1024  # samples for the filters to die away in, so that a batch's padding changes nothing
_EDGE_HZ = 200


def render(scene: Scene, slots: int = 0) -> Example:
    """One scene, on the CPU. The labels have rows for absent talkers up to `slots`."""
    batch = mix(Unmixed.of([parts_of(scene, slots)]))
    return Example._make(torch.as_tensor(field)[0].numpy() for field in batch)


@torch.no_grad()
def mix(batch: Unmixed) -> Example:
    """Above 16 kHz, the sources still end at 8 kHz, and only the sensor noise goes higher."""
    samples, rate = batch.dry.shape[1], batch.sample_rate
    size = _fast_size(samples + max(batch.lengths) + _RINGING)
    heard = _heard(batch, size)
    power = irfft(heard[:, 0], size)[:, LEAD : LEAD + samples].square().mean(1)
    # An excerpt can be digital silence.
    gains = torch.where(power > 0, batch.powers.sqrt() / power.sqrt(), 0) * (rate / SAMPLE_RATE)
    parts = torch.view_as_real(heard).mul_(gains[:, None, None, None])
    mixture = parts.new_zeros(len(batch.labels.mics), *parts.shape[1:])
    mixture = torch.view_as_complex(mixture.index_add_(0, batch.owners, parts))
    if rate > SAMPLE_RATE:  # a sharp edge at 8 kHz would ring for ever
        below_hz = torch.linspace(SAMPLE_RATE / 2, 0, mixture.shape[-1], device=mixture.device)
        mixture *= ((below_hz / _EDGE_HZ).clamp(max=1) * (torch.pi / 2)).sin().square()
    size, lead, samples = (count * rate // SAMPLE_RATE for count in (size, LEAD, samples))
    audio = _recorded(irfft(mixture, size)[..., lead : lead + samples], batch)
    return batch.labels._replace(audio=audio)  # type: ignore[arg-type]


def _fast_size(least: int) -> int:
    """Few different sizes, since a device makes a plan for each."""
    unit = 2 ** max(least.bit_length() - 5, 1)
    return next(unit * factor for factor in (18, 20, 24, 25, 28, 32) if unit * factor >= least)


def _heard(batch: Unmixed, size: int) -> Tensor:
    """`[sources, channels, bins]`: each source at the microphones, delayed by `LEAD`."""
    channels = batch.labels.mics.shape[1]
    padded = batch.responses.new_zeros(len(batch.lengths), channels, size)
    pieces = batch.responses.split([channels * length for length in batch.lengths])
    for row, piece, length in zip(padded, pieces, batch.lengths, strict=True):
        row[:, :length] = piece.view(channels, length)
    heard = rfft(padded).mul_(rfft(batch.dry, size)[:, None])
    if len(batch.movers):
        heard[batch.movers] += rfft(pad(batch.moving, (LEAD, 0)), size)
    if batch.filtered:  # by a high-pass of second order, which also removes the images' offset
        sensors = batch.sensors
        gain, corner = map(torch.as_tensor, (sensors.gain, sensors.high_pass_hz))
        hertz = torch.linspace(1e-3, SAMPLE_RATE / 2, size // 2 + 1, device=heard.device)
        ratio = corner[..., None] / hertz
        real, imaginary = 1 - ratio.square(), 1.414 * ratio
        scale = gain[..., None] / (real.square() + imaginary.square())
        heard *= torch.complex(scale * real, scale * imaginary)[batch.owners]
    return heard


def _recorded(sound: Tensor, batch: Unmixed) -> Tensor:
    starts, level, _, _, hum, bandwidth_hz, stopband, peak = map(torch.as_tensor, batch.sensors)
    samples = sound.shape[-1]
    audio = torch.addcmul(sound, sensor_noise(starts, samples), level[:, None, None])
    if batch.filtered:
        audio += hum.repeat(1, -(-samples // hum.shape[1]))[:, None, :samples]
    if batch.limited:
        hertz = torch.fft.rfftfreq(samples, 1 / batch.sample_rate, device=audio.device)
        gain = torch.where(hertz < bandwidth_hz[:, None], 1, stopband[:, None])
        audio = irfft(rfft(audio) * gain[:, None], samples)
    return audio.mul_((peak / audio.abs().amax((1, 2)))[:, None, None])

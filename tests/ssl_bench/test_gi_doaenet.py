import json
import zlib
from pathlib import Path

import numpy as np
import pytest
import torch

import ssl_bench
from ssl_bench.state import State

VECTORS = Path(__file__).parents[1] / "vectors"
REFERENCE = np.load(VECTORS / "gi_doaenet.npz")


def made_up_entry(key, shape, filled):
    if not filled:
        return torch.zeros(shape)
    z = np.random.RandomState(zlib.crc32(key.encode())).standard_normal(shape)
    if key.endswith("running_var"):
        value = 1 + 0.2 * np.abs(z)
    elif len(shape) >= 2:
        value = z / np.sqrt(np.prod(shape[1:]))
    else:
        value = key.endswith((".weight", ".gamma")) + 0.1 * z
    return torch.tensor(value, dtype=torch.float32)


def write_authors_file(name):
    keys = json.loads((VECTORS / "gi_doaenet_keys.json").read_text())
    torch.save({key: made_up_entry(key, **entry) for key, entry in keys.items()}, name)
    return name


@pytest.mark.parametrize("encoding", ["PM", "FM"])
@pytest.mark.parametrize("channels", [4, 7])
def test_the_network_matches_the_authors(encoding, channels):
    localizer = ssl_bench.load(write_authors_file(f"GI_DOAEnet_{encoding}.tar"))
    audio, mics = (
        torch.tensor(REFERENCE[f"{part}_{channels}"])[None].float() for part in ("audio", "mics")
    )
    padded = torch.nn.functional.pad(audio, (0, -audio.shape[-1] % 128))

    def bare(mics):
        with torch.no_grad():
            logits = localizer.model(padded, localizer.model.prepare(mics), State()).logits
        return torch.cat(logits).sigmoid().numpy()

    expected = REFERENCE[f"spectra_{encoding}_{channels}"]
    np.testing.assert_allclose(bare(mics)[..., ::3].transpose(0, 2, 1), expected, atol=1e-4)
    result = localizer.localize(audio[0], 16_000, mics[0].double() + 1)
    np.testing.assert_allclose(result.spectrum, bare(mics - mics.mean(1))[-1], atol=1e-4)


def test_a_renamed_file_needs_its_encoding():
    write_authors_file("renamed.tar")
    with pytest.raises(ssl_bench.InputError, match="encoding"):
        ssl_bench.load("renamed.tar")
    assert ssl_bench.load("renamed.tar", encoding="FM").model.encoding.kind == "FM"

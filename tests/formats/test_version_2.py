"""A bank of version 2 still opens. The files in v2/ must never change."""
from pathlib import Path

import numpy as np
from pytest import approx

from support.audio import RATE, frequency, rms

BANK = str(Path(__file__).parent / "v2/bank.json")
HUM_HZ, HUM_RMS = 250, 0.5 / 2 ** 0.5


def test_bank(client):
    client.call("bank.load", path=BANK)
    client.skip(1024)
    client.call("cue.play", name="theme", parameters={"danger": 1})
    out = client.render(RATE // 2)[:, 0]
    # Three beats at twice 600 a minute.
    assert np.flatnonzero(np.abs(out) > 1e-4)[0] + 1024 == approx(0.15 * RATE, abs=2)
    assert frequency(out[-9600:]) == approx(2 * HUM_HZ, abs=1)
    assert rms(out[-9600:]) == approx(HUM_RMS / 4, rel=0.01)
    client.call("snapshot.set", name="underwater", weight=1)
    out = client.render(RATE // 4)[-9600:, 0]
    assert frequency(out) == approx(HUM_HZ, abs=1)
    assert rms(out) == approx(HUM_RMS / 4 * 0.93, rel=0.02)  # on the skirt of the peak filter

    radio = client.call("bus.get", name="radio")["effects"]
    assert [effect["type"] for effect in radio] == ["drive", "chorus"]
    river = client.call("voice.get", handle=client.call("cue.play", name="river")["handle"])
    assert [river[key] for key in ("spread", "size_spreads", "near_distance", "highpass")] == [
        0.25, True, 0.5, 100]

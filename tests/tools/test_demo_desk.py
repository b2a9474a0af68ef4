"""pinnactl demo desk."""
import numpy as np
import pytest
from support.audio import RATE, rms, share_db, spectrum
from support.programs import read_wav


@pytest.mark.unsanitized
def test_the_music_changes_on_the_bar_dives_and_slows(sandbox):
    said = sandbox.run("demo", "desk", "--out", "desk.wav").splitlines()
    assert len(said) == 7 and "under water" in said[3] and "slow motion" in said[5]
    heard = read_wav(sandbox.folder / "desk.wav")[:, 0].astype("f8")

    def between(start, end):
        return heard[round(start * RATE):round(end * RATE)]

    def strongest(samples, low, high):
        hz, power = spectrum(samples)
        return hz[np.argmax(power * ((hz > low) & (hz < high)))]
    assert share_db(between(3, 4), 30, 120) < -25 and share_db(between(4, 4.25), 30, 120) > -10
    assert share_db(between(6, 6.25), 870, 890) > share_db(between(5.75, 6), 870, 890) + 6
    assert share_db(between(10.5, 13), 2000, 20000) < share_db(between(6.5, 9), 2000, 20000) - 25
    # Both chords have an A and a C.
    assert strongest(between(0.5, 2), 250, 270) == pytest.approx(261.6, abs=4)
    assert strongest(between(16, 18), 125, 135) == pytest.approx(130.8, abs=2)
    assert rms(between(21.9, 22)) < 0.02 * rms(between(6, 8))


def test_it_plays_live(sandbox):
    assert "calm" in sandbox.run("demo", "desk", "--seconds", 0.1)

"""What effects should do, and ways to measure what they do."""
import numpy as np
from scipy.signal import freqz

from support.audio import db, sine

SHAPES = ["peak", "low_shelf", "high_shelf", "lowpass", "highpass", "bandpass", "notch"]


def cookbook_db(hz, rate, shape, frequency, gain_db=0, q=0.707):
    """The biquads of Robert Bristow-Johnson's Audio EQ Cookbook."""
    a, turn = 10 ** (gain_db / 40), 2 * np.pi * frequency / rate
    cos, alpha = np.cos(turn), np.sin(turn) / (2 * q)
    poles = [1 + alpha, -2 * cos, 1 - alpha]
    if shape == "peak":
        zeros = [1 + alpha * a, -2 * cos, 1 - alpha * a]
        poles = [1 + alpha / a, -2 * cos, 1 - alpha / a]
    elif shape.endswith("shelf"):
        side, root = 1 if shape == "low_shelf" else -1, 2 * np.sqrt(a) * alpha
        above, below = a + 1 - side * (a - 1) * cos, a + 1 + side * (a - 1) * cos
        zeros = a * np.array([above + root, 2 * (side * (a - 1) - (a + 1) * cos), above - root])
        poles = [below + root, -2 * (side * (a - 1) + (a + 1) * cos), below - root]
    else:
        zeros = {"lowpass": np.array([1, 2, 1]) * (1 - cos) / 2, "bandpass": [alpha, 0, -alpha],
                 "highpass": np.array([1, -2, 1]) * (1 + cos) / 2, "notch": [1, -2 * cos, 1]}[shape]
    return db(np.abs(freqz(zeros, poles, hz, fs=rate)[1]))


def both(samples):
    """Stereo, so that it comes out unchanged on each side."""
    return np.stack([samples, samples], 1)


def through(client, samples, frames=None, voice=None, **bus):
    """Renders a sound through a new bus that has these keys, and then lets the bus die away."""
    client.call("bus.create", name="trial", **bus)
    client.play(client.load(samples), bus="trial", **voice or {})
    heard = client.render(frames or len(samples))[:frames or len(samples)]
    client.call("voice.stop_all")
    client.call("bus.free", name="trial")
    client.skip(client.info["rate"] // 10)
    return heard


def response_db(client, frames, **keys):
    """Frequencies from 20 Hz to 20 kHz, and the gain at each."""
    heard = through(client, both(np.ones(1)), frames, **keys)
    hz = np.fft.rfftfreq(frames, 1 / client.info["rate"])
    kept = np.unique(np.searchsorted(hz, np.geomspace(20, 19990, 400)))
    return hz[kept], db(np.abs(np.fft.rfft(heard[:, 1].astype("f8"))))[kept]


def compressed_db(client, level_db, hz=1000, seconds=0.15, **compressor):
    """The peak that a steady tone settles at."""
    rate = client.info["rate"]
    heard = through(client, both(sine(hz, seconds, 10 ** (level_db / 20), rate)),
                    effects=[{"type": "compressor", **compressor}])
    return db(np.abs(heard[-rate // 30:]).max())

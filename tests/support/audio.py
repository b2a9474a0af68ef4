"""Test signals, and measures of rendered audio."""
import numpy as np
import pytest

RATE = 48000
BLOCK = 256
EACH_RATE = [RATE, *(pytest.param(rate, marks=pytest.mark.sweep) for rate in (44100, 96000))]


def sine(hz, seconds=1.0, peak=0.5, rate=RATE):
    return (peak * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)).astype("f4")


def constant(seconds=1.0, level=0.5, rate=RATE):
    return np.full(round(seconds * rate), level, "f4")


def noise(seconds=1.0, peak=0.5, seed=1, rate=RATE):
    return np.random.default_rng(seed).uniform(-peak, peak, round(seconds * rate)).astype("f4")


def rms(samples):
    """For each channel."""
    return np.sqrt(np.mean(np.square(samples, dtype="f8"), axis=0))


def db(gain):
    return 20 * np.log10(np.maximum(gain, 1e-12))


def largest_step(samples):
    return np.abs(np.diff(samples, axis=0)).max()


def spectrum(samples, rate=RATE):
    """One channel's frequencies and their power, through a window that leaks at -140 dB."""
    windowed = samples * np.kaiser(len(samples), 18)
    return np.fft.rfftfreq(len(samples), 1 / rate), np.abs(np.fft.rfft(windowed)) ** 2


def frequency(samples, rate=RATE):
    """Of the strongest tone in one channel."""
    hz, power = spectrum(samples, rate)
    peak = np.argmax(power)
    near = slice(max(peak - 6, 0), peak + 7)
    return np.average(hz[near], weights=power[near])


def share_db(samples, low, high, rate=RATE):
    """The power between two frequencies, relative to all of it."""
    hz, power = spectrum(samples, rate)
    return 10 * np.log10(power[(hz >= low) & (hz < high)].sum() / power.sum() + 1e-24)

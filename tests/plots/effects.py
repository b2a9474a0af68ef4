"""Draws the plots of docs/effects.md from a built daemon, and prints the largest errors.

    PYTHONPATH=tests python3 tests/plots/effects.py
"""
import matplotlib.pyplot as plt
import numpy as np
from support.audio import RATE, db, sine
from support.daemon import ROOT, Daemon
from support.effects import both, compressed_db, cookbook_db, response_db, through

BANDS = [
    [("low_shelf", 100, 9, 0.707), ("peak", 500, -12, 4), ("peak", 1500, 12, 1),
     ("high_shelf", 8000, -9, 0.707)],
    [("highpass", 100, 0, 2), ("notch", 500, 0, 2), ("bandpass", 1500, 0, 4),
     ("lowpass", 8000, 0, 0.707)]]


def save(figure, name):
    for axes in figure.axes:
        axes.grid(alpha=0.3)
        axes.legend(fontsize=8)
    figure.savefig(ROOT / "docs/images" / name, dpi=75)


def plot_equaliser(client):
    figure, panels = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
    worst = 0
    for axes, bands, limits in zip(panels, BANDS, [(-24, 14), (-48, 10)]):
        for shape, frequency, gain_db, q in bands:
            band = {"shape": shape, "frequency": frequency, "gain_db": gain_db, "q": q}
            hz, heard = response_db(client, RATE, effects=[{"type": "eq", **band}])
            wanted = cookbook_db(hz, RATE, **band)
            worst = max(worst, np.abs(heard - wanted)[wanted > -70].max())
            axes.semilogx(hz, heard, label=f"{shape}, {frequency} Hz, q {q}"
                          + f", {gain_db:+} dB" * bool(gain_db))
            axes.semilogx(hz[::12], wanted[::12], "k.", markersize=3)
        axes.set(xlabel="Hz", ylabel="dB", ylim=limits, xlim=(20, 20000))
    save(figure, "equaliser.png")
    print(f"The equaliser is within {worst:.4f} dB of the cookbook.")


def plot_compressor(client):
    figure, (curves, times) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
    levels, worst = np.arange(-40, 1.0), 0
    for ratio, knee_db in (2, 0), (4, 0), (20, 0), (20, 12):
        heard = np.array([compressed_db(client, level, ratio=ratio, knee_db=knee_db)
                          for level in levels])
        curves.plot(levels, heard, label=f"ratio {ratio}" + f", knee {knee_db} dB" * bool(knee_db))
        if not knee_db:
            wanted = np.minimum(levels, -20 + (levels + 20) / ratio)
            worst = max(worst, np.abs(heard - wanted).max())
            curves.plot(levels[::2], wanted[::2], "k.", markersize=3)
    curves.set(xlabel="peak in, dBFS", ylabel="peak out, dBFS")
    burst = sine(1000, 0.8, 1) * np.repeat([0.03, 1, 1, 1, 0.03, 0.03, 0.03, 0.03], RATE // 10)
    for attack, release in (0.001, 0.03), (0.01, 0.1), (0.05, 0.2):
        heard = through(client, both(burst),
                        effects=[{"type": "compressor", "attack": attack, "release": release}])
        gains = heard[12::48, 0] / burst[12::48]
        times.plot(np.arange(len(gains)), db(gains), label=f"attack {attack}, release {release}")
    times.set(xlabel="ms; the tone is at 0 dBFS from 100 to 400", ylabel="gain at a ratio of 4, dB")
    save(figure, "compressor.png")
    print(f"The compressor is within {worst:.4f} dB of its curve.")


if __name__ == "__main__":
    daemon = Daemon()
    try:
        plot_equaliser(daemon.connect())
        plot_compressor(daemon.connect())
    finally:
        daemon.stop()

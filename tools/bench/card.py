"""Plays a crowd of moving voices on the virtual sound card, and judges the card's own recording.

The crowd stays below 3 kHz. Above it go a steady tone, any break in which is a gap, and a short
burst every half second, whose arrival gives the delay from play to the card.
"""
import argparse
import os
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pinna
from numpy.typing import NDArray

from programs import ROOT, Programs

RATE = 48000
MILLISECOND = RATE // 1000
PILOT_HZ, BURST_HZ = 12000, 18000
LEVEL = 0.05  # of each of the two, in the left channel
TICKS_A_SECOND, TICKS_A_BURST, BURST_MS = 60, 31, 20
IDLE_SECONDS = 5
DOZING_SECONDS = 3.5  # of silence, after which the card dozes
TRANSFORM = np.dtype([("handle", "<u8"), ("position", "<f4", 3), ("velocity", "<f4", 3),
                      ("direction", "<f4", 3), ("flags", "<u4")])


class Recorder(threading.Thread):
    """Keeps, for each millisecond that the card plays, both tones' levels and when it was read."""

    def __init__(self, device: str = "speakers") -> None:
        super().__init__()
        self.process = subprocess.Popen(
            ["parec", "-d", f"{device}.monitor", "--format=float32le", f"--rate={RATE}",
             "--channels=2", "--latency-msec=10"], stdout=subprocess.PIPE)
        self.pieces: list[NDArray[np.float64]] = []
        self.start()

    def run(self) -> None:
        assert self.process.stdout
        window = np.hanning(MILLISECOND + 1)[:-1] * 4 / MILLISECOND / LEVEL
        turns = np.outer(np.arange(MILLISECOND), [PILOT_HZ, BURST_HZ]) / RATE
        tuners = window[:, None] * np.exp(2j * np.pi * turns)
        waiting = b""
        while data := os.read(self.process.stdout.fileno(), 1 << 16):
            now = time.monotonic()
            waiting += data
            whole = len(waiting) - len(waiting) % (8 * MILLISECOND)
            left = np.frombuffer(waiting[:whole], "<f4")[::2].reshape(-1, MILLISECOND)
            waiting = waiting[whole:]
            self.pieces.append(np.column_stack([np.abs(left @ tuners), np.full(len(left), now)]))

    def finish(self) -> NDArray[np.float64]:
        self.process.terminate()
        self.join()
        self.process.wait()
        return np.concatenate(self.pieces)


def load(client: pinna.Client, samples: NDArray[np.float64], rate: int) -> int:
    sound = client.sound.load(pcm=samples.astype("<f4").tobytes(), rate=rate, channels=1)
    return int(sound["handle"])


def tone(client: pinna.Client, hz: int, frames: int) -> int:
    return load(client, LEVEL * np.sin(2 * np.pi * hz / RATE * np.arange(frames)), RATE)


class Crowd:
    def __init__(self, client: pinna.Client, count: int) -> None:
        luck = np.random.default_rng(1)
        spectra = np.exp(2j * np.pi * luck.random((32, 2000)))
        clips = [load(client, np.fft.irfft(spectrum, 44100), 44100) for spectrum in spectra]
        self.client = client
        self.radius, self.phase, self.spin = luck.uniform([2, 0, -1], [20, 7, 1], (count, 3)).T
        self.transforms = np.zeros(count, TRANSFORM)
        self.transforms["flags"] = 3
        client.scene.set(doppler=1, max_voices=count + 16)
        with client.frame():
            self.transforms["handle"] = [
                client.voice.play(clips[index % 32], loop=True, pitch=luck.uniform(0.8, 1.25),
                                  volume=32 / (count + 2) ** 0.5, position=(0, 0, -20))
                for index in range(count)]

    def move(self, seconds: float) -> None:
        place = self.radius * np.exp(1j * (self.phase + self.spin * seconds))
        for key, value in ("position", place), ("velocity", 1j * self.spin * place):
            self.transforms[key][:, 0], self.transforms[key][:, 2] = value.real, value.imag
        self.client.notify("transforms", data=self.transforms.tobytes(), timestamp=seconds)


def perform(client: pinna.Client, crowd: Crowd, seconds: float) -> list[float]:
    """Gives the moments at which the bursts were played."""
    burst, played = tone(client, BURST_HZ, BURST_MS * MILLISECOND), []
    began = time.monotonic()
    for tick in range(round(seconds * TICKS_A_SECOND)):
        time.sleep(max(0, began + tick / TICKS_A_SECOND - time.monotonic()))
        if tick % TICKS_A_BURST == TICKS_A_BURST - 1:
            played.append(time.monotonic())
            client.notify("voice.play", sound=burst, pan=-1)
        crowd.move(tick / TICKS_A_SECOND)
        for event in client.events():
            if event.name == "error":
                raise SystemExit(event.params["message"])
    time.sleep(0.5)
    return played


def idle_share(process: int) -> float:
    """Of a core, over all of its threads."""
    def spent() -> int:
        return sum(int(path.read_text().split()[0])
                   for path in Path(f"/proc/{process}/task").glob("*/schedstat"))
    time.sleep(DOZING_SECONDS)
    before = spent()
    time.sleep(IDLE_SECONDS)
    return (spent() - before) / (IDLE_SECONDS * 1e9)


def waking_delays(client: pinna.Client, count: int) -> list[tuple[float, int]]:
    """From playing a burst on a card that dozes to reading it, and the milliseconds of it heard."""
    burst, wakings = tone(client, BURST_HZ, BURST_MS * MILLISECOND), []
    for _ in range(count):
        recorder = Recorder()
        time.sleep(DOZING_SECONDS)
        played = time.monotonic()
        client.notify("voice.play", sound=burst, pan=-1)
        time.sleep(0.5)
        _, level, read_at = recorder.finish().T
        arrivals = read_at[level > 0.7]
        wakings.append((float(np.append(arrivals, np.inf)[0]) - played, len(arrivals)))
    return wakings


def replug_delays(client: pinna.Client, count: int) -> list[float]:
    """From plugging the chosen device in again to reading the steady tone from it."""
    card, delays = Path(os.environ["VIRTUAL_CARD"]), []
    client.device.use(id="headphones")
    for pause in np.linspace(0.5, 1.5, count):
        subprocess.run([card / "unplug", "headphones"], check=True)
        time.sleep(pause)
        plugged = time.monotonic()
        subprocess.run([card / "plug", "headphones"], check=True)
        recorder = Recorder("headphones")
        time.sleep(1)
        pilot, _, read_at = recorder.finish().T
        delays.append(float(np.append(read_at[pilot > 0.5], np.inf)[0]) - plugged)
    return delays


def report(heard: NDArray[np.float64], played: list[float]) -> None:
    pilot, burst, read_at = heard[int(np.argmax(heard[:, 0] > 0.5)) + 10:].T
    broken = np.abs(pilot - 1) > 0.3
    gaps = np.count_nonzero(np.diff(np.flatnonzero(broken), prepend=-99) > 10)
    print(f"gaps in {len(pilot) / 1000:.1f} s of the recording: {gaps}, {broken.sum()} ms in all")
    arrivals = np.append(read_at[burst > 0.7], np.inf)
    delays = 1000 * (arrivals[np.searchsorted(arrivals, np.add(played, 0.001))] - played)
    found = delays[delays < 1000 * TICKS_A_BURST / TICKS_A_SECOND]
    if not len(found):
        raise SystemExit("no burst reached the card")
    print(f"from play to the card, {len(found)} of {len(played)} bursts: median "
          f"{np.median(found):.1f} ms, 99th percentile {np.percentile(found, 99):.1f} ms, "
          f"most {found.max():.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/card", description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="the length (600)")
    parser.add_argument("--voices", type=int, default=1024, help="the crowd (1024)")
    parser.add_argument("--latency", default="0.02", help="the daemon's --latency (0.02)")
    parser.add_argument("--replugs", type=int, default=0, help="times to unplug a device (0)")
    parser.add_argument("--wakings", type=int, default=0, help="times to wake a dozing card (0)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    options = parser.parse_args()
    programs = Programs(options.build, None, options.build)
    with programs.daemon("--latency", options.latency, clock="device") as daemon:
        with pinna.connect(str(daemon.driver_words[1]), start="never") as client:
            idle = idle_share(daemon.process_id)
            wakings = waking_delays(client, options.wakings)
            crowd = Crowd(client, options.voices)
            client.voice.play(tone(client, PILOT_HZ, RATE), loop=True, pan=-1)
            client.sync()
            recorder = Recorder()
            try:
                played = perform(client, crowd, options.seconds)
            finally:
                heard = recorder.finish()
            stats = client.stats()
            replugs = replug_delays(client, options.replugs)
    print(f"{stats['audible'] - 1} moving voices audible on \"{stats['device']}\", "
          f"load {stats['load']:.2f}, gaps that the daemon counted: {stats['underruns']}")
    print(f"idle on the card: {idle:.2%} of a core")
    report(heard, played)
    if wakings:
        delays, lengths = np.transpose(wakings)
        print(f"from play to a card that dozes, {len(wakings)} times: median "
              f"{1000 * np.median(delays):.1f} ms, most {1000 * delays.max():.1f} ms; "
              f"at least {lengths.min():.0f} of the burst's {BURST_MS} ms were heard")
    if replugs:
        print(f"from plugging a device in again to its sound, {len(replugs)} times: median "
              f"{np.median(replugs):.2f} s, most {max(replugs):.2f} s")


if __name__ == "__main__":
    main()

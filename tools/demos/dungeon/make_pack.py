#!/usr/bin/env python3
"""Makes Dungeon's pack: speech from espeak-ng, synthesised effects, and the bank.

    make_pack.py PACK
"""
import io
import math
import random
import struct
import subprocess
import sys
import wave
import zipfile
from pathlib import Path
from typing import Callable

RATE = 22050
PHRASES = {
    "welcome": "Dungeon. Use the arrow keys, and space.",
    "help": "Follow the bell. Space opens a door, and P pauses.",
    "music": "Music volume", "speech": "Speech speed", "door": "A closed door",
    "back": "The sound is back.", "won": "You are out!",
    **{word: word for word in "play quit paused goodbye north east south west 1 2 3 4 5".split()},
}


def sine(hz: float, t: float) -> float:
    return math.sin(2 * math.pi * hz * t)


def thud(hz: float) -> Callable[[float], float]:
    chance = random.Random(hz)
    return lambda t: (0.4 * sine(hz, t) + chance.uniform(-0.2, 0.2)) * math.exp(-40 * t)


EFFECTS: dict[str, tuple[float, Callable[[float], float]]] = {  # seconds, and the signal
    "music": (2, lambda t: 0.1 * sine(110, t) + 0.06 * sine(165, t) + 0.02 * sine(220.5, t)),
    # Partials up to 7 kHz, since the ear tells front from back by the treble.
    "bell": (1, lambda t: sum(0.15 * sine(1320 * n, t) for n in (1, 2.4, 3.9, 5.4))
             * math.exp(-7 * t)),
    "step1": (0.2, thud(70)), "step2": (0.2, thud(80)), "step3": (0.2, thud(90)),
    "bump": (0.2, thud(300)),
    "creak": (0.5, lambda t: 0.4 * ((300 * t + 250 * t * t) % 1 - 0.5) * sine(1, t)),
}


def synthesise(seconds: float, signal: Callable[[float], float]) -> bytes:
    samples = [round(32767 * signal(frame / RATE)) for frame in range(round(seconds * RATE))]
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes(struct.pack(f"<{len(samples)}h", *samples))
    return file.getvalue()


def main(path: str) -> None:
    try:
        speech = {name: subprocess.check_output(["espeak-ng", "-z", "--stdout", text])
                  for name, text in PHRASES.items()}
    except FileNotFoundError:
        sys.exit("make_pack.py needs the program espeak-ng")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_STORED) as pack:
        pack.write(Path(__file__).with_name("bank.json"), "bank.json")
        for name, spoken in speech.items():
            pack.writestr(f"speech/{name}.wav", spoken)
        for name, (seconds, signal) in EFFECTS.items():
            pack.writestr(f"{name}.wav", synthesise(seconds, signal))


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)

"""What a voice with a `speed` costs, as a share of one core."""
import io
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np

from programs import ROOT, BenchError, Programs

sys.path.insert(0, str(ROOT / "client-lib/python"))

import pinna  # noqa: E402

TEXT = "You stand in a narrow corridor. To the north, a heavy oak door creaks. Pick up the key?"
SPEEDS, VOICES, RATE, TURNS = (0.5, 2, 3), 64, 48000, 3


def speech() -> list[dict[str, object]]:
    """As keys of sound.load: as espeak-ng makes it, and in stereo at the mixer's rate."""
    try:
        spoken = subprocess.run(["espeak-ng", "--stdout", TEXT], capture_output=True, check=True)
    except FileNotFoundError:
        raise BenchError("the part `budgets` needs espeak-ng") from None
    with wave.open(io.BytesIO(spoken.stdout)) as file:
        rate, mono = file.getframerate(), np.frombuffer(file.readframes(2**24), "<i2") / 32768
    wide = np.fft.irfft(np.fft.rfft(mono), len(mono) * RATE // rate) * RATE / rate
    return [{"pcm": mono.astype("<f4").tobytes(), "rate": rate, "channels": 1},
            {"pcm": np.repeat(wide, 2).astype("<f4").tobytes(), "rate": RATE, "channels": 2}]


def percent_a_voice(programs: Programs, simd: str, sound: dict[str, object], speed: float) -> float:
    """All that the daemon spends on a second, which under the manual clock is one thread's."""
    with programs.daemon("--simd", simd) as daemon, \
            pinna.connect(daemon.socket, start="never") as client:
        loaded = client.call("sound.load", **sound)
        for n in range(VOICES):
            client.call("voice.play", sound=loaded["handle"], loop=True, speed=speed, volume=0.02,
                        offset=loaded["duration"] * n / VOICES)
        times = []
        for _ in range(TURNS + 1):
            times.append(int(Path(f"/proc/{daemon.process_id}/schedstat").read_text().split()[0]))
            client.call("render", frames=RATE, discard=True)
        if client.call("stats")["audible"] != VOICES:
            raise BenchError("not every voice was mixed")
        return float(min(np.diff(times))) / 1e9 / VOICES * 100


def measure(programs: Programs, simd: str) -> dict[str, float]:
    return {"speed_percent": max(percent_a_voice(programs, simd, sound, speed)
                                 for sound in speech() for speed in SPEEDS)}

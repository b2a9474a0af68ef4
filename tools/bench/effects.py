"""What each effect adds to a stereo bus, beside what ffmpeg's matching filter adds to its graph."""
import resource
import shutil
import sys
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from programs import ROOT, BenchError, Command, Daemon, Programs

sys.path.insert(0, str(ROOT / "client-lib/python"))

import pinna  # noqa: E402

RATE, RESPONSE_SECONDS = 48000, 2
ROUNDS = 5
TURN_FRAMES, TURNS = 96 * 1024, 4
FFMPEG_SECONDS = 60
FFMPEG = "ffmpeg"


@dataclass(frozen=True)
class Case:
    title: str
    effect: dict[str, Any]
    peer: str
    limit: float | None = None  # ns a frame
    peer_format: str = "fltp"  # the filter's own, so that no conversion is charged to it
    copies: int = 8  # in a row, to lift a cheap one out of the noise


CASES = [
    Case("`eq`", {"type": "eq", "frequency": 1000, "gain_db": -1, "q": 1},
         "equalizer=f=1000:g=-1:t=q:w=1:precision=f32", 3),
    Case("`compressor`", {"type": "compressor", "threshold_db": -20, "ratio": 2},
         "acompressor=threshold=0.1:ratio=2:attack=10:release=100:knee=1:detection=peak"
         ":link=maximum", 10, "dbl"),
    Case("`drive`", {"type": "drive"}, "asoftclip=type=alg:oversample=4", copies=1),
    Case("`chorus`", {"type": "chorus"}, "chorus=0.5:1:15:0.5:0.8:3"),
    Case("`convolution`, 2 s", {"type": "convolution"}, "afir=gtype=none:minp=256",
         1e9 / RATE / 100, copies=1),
    Case("the same, beside 8,192 frames of latency", {"type": "convolution"}, "afir=gtype=none",
         1e9 / RATE / 100, copies=1),
]

Costs = dict[str, dict[str, float]]  # ns a frame by case, and then by instruction set or FFMPEG


def noise(seconds: int, peak: float) -> bytes:
    return np.random.default_rng(seconds).uniform(-peak, peak, 2 * RATE * seconds).astype(
        "<f4").tobytes()


SOUND, RESPONSE = noise(1, 0.5), noise(RESPONSE_SECONDS, 0.005)


class Bus:
    """A daemon with one stereo voice on one bus."""

    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self.client = pinna.connect(daemon.socket, start="never")
        sound, self.response = (self.client.sound.load(pcm=pcm, rate=RATE, channels=2)["handle"]
                                for pcm in (SOUND, RESPONSE))
        self.client.voice.play(sound, bus="music", loop=True)

    def best_ns(self, effects: list[dict[str, Any]]) -> float:
        self.client.call("bus.set", name="music", effects=[
            effect | {"sound": self.response} if effect["type"] == "convolution" else effect
            for effect in effects])
        self.client.call("render", frames=4 * RESPONSE_SECONDS * RATE, discard=True)
        if self.client.call("bus.get", name="music")["peak"] < 0.01:
            raise BenchError(f"nothing came through {effects}")
        times = [self.daemon.cpu_ns()]
        for _ in range(TURNS):
            self.client.call("render", frames=TURN_FRAMES, discard=True)
            self.client.call("sync")
            times.append(self.daemon.cpu_ns())
        return float(np.diff(times).min()) / TURN_FRAMES


def ffmpeg_ns(folder: Path, sample_format: str, filters: list[str]) -> float:
    raw = ["-f", "f32le", "-ar", RATE, "-ac", 2, "-i"]
    graph = (f"[0]aloop=-1:{RATE},atrim=end={FFMPEG_SECONDS},asetnsamples=4096,"
             f"aformat={sample_format}")
    for text in filters:
        graph += f"[in];[in][1]{text}" if text.startswith("afir") else f",{text}"
    command = Command([FFMPEG, "-nostdin", "-v", "error", "-filter_complex_threads", 1,
                       *raw, folder / "sound.raw", *raw, folder / "response.raw",
                       "-filter_complex", graph, "-c:a",
                       "pcm_f64le" if sample_format == "dbl" else "pcm_f32le", "-f", "null", "-"])
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command.output()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds * 1e9 / (FFMPEG_SECONDS * RATE)


def measure(programs: Programs, instruction_sets: list[str]) -> Costs:
    (programs.folder / "sound.raw").write_bytes(SOUND)
    (programs.folder / "response.raw").write_bytes(RESPONSE)
    # Each figure is the best of rounds that lie seconds apart, so a slow spell of the machine
    # cannot fall on only one side of a difference.
    times: dict[tuple[str, str], list[float]] = defaultdict(list)  # by engine, and what it runs
    with ExitStack() as stack:
        buses = {simd: Bus(stack.enter_context(programs.daemon("--simd", simd, "--no-limiter")))
                 for simd in instruction_sets}

        def run(engine: str, case: Case, copies: int) -> list[float]:
            if engine == FFMPEG:
                own = times[engine, f"{case.peer_format} {[case.peer] * copies}"]
                own.append(ffmpeg_ns(programs.folder, case.peer_format, [case.peer] * copies))
            else:
                own = times[engine, str([case.effect] * copies)]
                own.append(buses[engine].best_ns([case.effect] * copies))
            return own

        engines = [*buses, *[FFMPEG] * bool(shutil.which(FFMPEG))]
        for _ in range(ROUNDS):
            runs = [(case, engine, run(engine, case, case.copies), run(engine, case, 0))
                    for case in CASES for engine in engines]
        for bus in buses.values():
            bus.client.close()
    costs: Costs = defaultdict(dict)
    for case, engine, loaded, plain in runs:
        if min(loaded) <= min(plain):
            raise BenchError(f"the machine is too busy to time {case.title} with {engine}")
        costs[case.title][engine] = (min(loaded) - min(plain)) / case.copies
    return costs

"""The benchmark's OpenAL program on Pinna's own OpenAL library, by turns with OpenAL Soft."""
import os
import re
import shlex
import sys
import time
from contextlib import closing

from mixing import FEWEST_TURNS
from programs import ROOT, Command, Contestant, Programs, contestant

sys.path.insert(0, str(ROOT / "client-lib/python"))

import pinna  # noqa: E402

CASES, VOICES = ("pan", "hrtf"), 1024
TARGET = 3  # times as fast as OpenAL Soft
LIBRARY = "client-lib/openal/libopenal.so.1"

Costs = dict[str, tuple[float, float, float]]  # ns of the library, its daemon, and OpenAL Soft


def on_pinna(programs: Programs, command: Command) -> Command:
    """A loopback device's daemon is private. This one also listens on the loopback interface, so
    that it can be asked how many frames it has mixed."""
    folder, pinnad = (shlex.quote(str(path))
                      for path in (programs.folder, programs.build / "server/pinnad"))
    starter = programs.folder / "pinnad"
    starter.write_text(f'#!/bin/sh\ncd {folder} && echo $$ >process &&\n'
                       f'exec {pinnad} "$@" --tcp 127.0.0.1:0 --token-file token >ready\n')
    starter.chmod(0o700)
    return Command(command.words, {
        **os.environ, "LD_LIBRARY_PATH": str((programs.build / LIBRARY).parent),
        "PINNA_DAEMON": str(starter), "XDG_CONFIG_HOME": str(programs.folder)})


def turn_on_pinna(engine: Contestant, daemon: pinna.Client, process: int) -> tuple[float, float]:
    """The program times only its own thread. The daemon's figure is a mean over the whole turn."""
    clock = ~process << 3 | 2  # Linux's id for the CPU time of all of a process's threads

    def reading() -> tuple[int, int]:
        frames = daemon.call("sync")["time"]
        time.sleep(0.005)  # the clock is up to date only once the daemon sleeps
        return frames, time.clock_gettime_ns(clock)
    first, before = reading()
    library = engine.take_turn()
    last, after = reading()
    return library, (after - before) / (last - first) / VOICES


def measure_case(programs: Programs, case: str, seconds: float) -> tuple[float, float, float]:
    command = programs.openal(programs.openal_resampler("high"), case, VOICES)
    with contestant(command) as soft, contestant(on_pinna(programs, command)) as ours:
        address = re.findall(r"tcp=(\S+)", (programs.folder / "ready").read_text())[0]
        token, process = ((programs.folder / name).read_text().strip()
                          for name in ("token", "process"))
        with closing(pinna.connect(f"tcp://{address}", token=token)) as daemon:
            turns: list[tuple[tuple[float, float], float]] = []
            until = time.monotonic() + 2 * seconds
            while time.monotonic() < until or len(turns) < FEWEST_TURNS:
                turns.append((turn_on_pinna(ours, daemon, int(process)), soft.take_turn()))
    return *min((pair for pair, _ in turns), key=sum), min(theirs for _, theirs in turns)


def measure(programs: Programs, seconds: float) -> Costs:
    if not programs.has_peer("openal"):
        return {}
    Command(["ninja", "-C", programs.build, LIBRARY]).output()
    return {case: measure_case(programs, case, seconds) for case in CASES}

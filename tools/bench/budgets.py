"""The figures that are not a cost per voice, and the limit that each must stay within."""
import statistics
import time
from pathlib import Path

import assets
import speech
from mixing import FAUDIO, STEADY, Result
from programs import Programs

# name: title, limit, unit
BUDGETS = {
    "growth": ("cost per voice at 16,384 voices over that at 1,024, worst case", 1.5, "×"),
    "faudio": ('cost of `"fast"` over FAudio\'s', 1 / 3, "×"),
    "virtual": ("a moving virtual voice over an audible one", 5, "%"),
    "speed_percent": ("a voice with a `speed`, as a share of a core, worst case", 0.3, "%"),
    "fading": ("a fading voice over a steady one", 1.25, "×"),
    "evenness": ("a block's 99.9th percentile over its median, with 500 starts a second", 3, "×"),
    "latency_ms": ("from `pinna_flush()` to the first mixed sample, 99th percentile",
                   256 / 48 + 1, " ms"),
    "transforms_us": ("1,024 transforms and a flush, in the game", 30, " µs"),
    "play_us": ("`pinna_play()`, in the game", 1, " µs"),
    "idle_percent": ("an idle daemon's share of a core", 0.5, "%"),
    "ready_ms": ("from starting the daemon to its ready line", 50, " ms"),
    "first_sound_ms": ("from starting the daemon to the first block of a file", 60, " ms"),
    "loading_ms": ("loading 2,000 WAV files of 0.25 s", 1000, " ms"),
    "idle_mb": ("an idle daemon's resident memory, with its children", 20, " MB"),
    "sample_bytes": ("a loaded sample", 8, " bytes"),
    "voice_bytes": ("a panned voice", 2048, " bytes"),
    "binaural_voice_bytes": ("a binaural voice", 2048, " bytes"),
    "stream_mb": ("a 48 kHz stereo stream", 2, " MB"),
}


def first_sound_ms(programs: Programs, file: Path) -> float:
    started = time.monotonic()
    with programs.daemon() as daemon:
        return (float(daemon.job("first-sound", file).output()) - started) * 1000


def measure(programs: Programs, simd: str) -> dict[str, float]:
    short = assets.short_files(programs, 2000)
    jobs: list[tuple[str, list[object]]] = [
        ("manual", ["evenness"]), ("manual", ["game-side"]), ("null", ["latency"]),
        ("null", ["idle"]), ("manual", ["memory", assets.music(programs, 48000)]),
        ("manual", ["voice-memory", "pan"]), ("manual", ["voice-memory", "hrtf"]),
        ("manual", ["loading", short, 2000])]
    figures, starts = {}, []
    for clock, job in jobs:
        with programs.daemon("--simd", simd, clock=clock) as daemon:
            starts.append(daemon.seconds_to_ready * 1000)
            for line in daemon.job(*job).output().decode().splitlines():
                figures[line.split()[0]] = float(line.split()[1])
    firsts = [first_sound_ms(programs, short / "0.wav") for _ in range(9)]
    figures |= speech.measure(programs, simd)
    return figures | {"ready_ms": statistics.median(starts),
                      "first_sound_ms": statistics.median(firsts)}


def derive(results: dict[tuple[str, int], Result], simd: str) -> dict[str, float]:
    """Those that follow from the mixing cases that were run."""
    cost = {key: result.best[simd] for key, result in results.items()}
    figures = {}
    growths = [cost[name, 16384] / cost[name, 1024] for name, voices in cost
               if voices == 16384 and (name, 1024) in cost]
    if growths:
        figures["growth"] = max(growths)
    if ("fast", 1024) in results and FAUDIO in results["fast", 1024].best:
        figures["faudio"] = cost["fast", 1024] / results["fast", 1024].best[FAUDIO]
    if ("fading", 1024) in results:
        figures["fading"] = cost["fading", 1024] / results["fading", 1024].best[STEADY]
    if all((name, voices) in cost for name in ("virtual", "pan") for voices in (64, 1024)):
        virtual, audible = (1024 * cost[name, 1024] - 64 * cost[name, 64]
                            for name in ("virtual", "pan"))  # less what any render costs
        figures["virtual"] = 100 * virtual / audible
    return figures

"""The cost per voice: Pinna at each instruction set and its peers, by turns, on one scene."""
import time
from contextlib import ExitStack
from dataclasses import dataclass, field

import assets
from programs import Command, Programs, contestant

VOICE_COUNTS = (64, 256, 1024, 4096, 16384)
ROOM_COUNTS = VOICE_COUNTS[:-1]  # the most would pass the limit acoustics_bytes
FEWEST_TURNS = 3
OPENAL, FAUDIO, STEADY = "openal", "faudio", "steady"


@dataclass(frozen=True)
class Case:
    title: str
    scenario: str  # of world.h
    peer_scenario: str | None
    # Times as fast as OpenAL Soft: by voices on the best kernels, and at the headline on AVX2.
    targets: dict[int, float] = field(default_factory=dict)
    avx2_target: float | None = None
    counts: tuple[int, ...] = VOICE_COUNTS
    headline: int = 1024
    triangles: int = 0

    def is_featured(self, voices: int) -> bool:
        return voices == self.headline or voices in self.targets


CASES = {
    "pan": Case("pan, high", "pan", "pan", {1024: 7.5, 64: 5.5}, 3.3),
    "fast": Case("pan, fast", "fast", "fast", {1024: 10, 64: 5}, 5),
    "lowpass": Case("pan and low-pass", "lowpass", "lowpass", {1024: 8, 64: 6}, 5),
    "reverb": Case("pan and reverb send", "reverb", "reverb", {1024: 8, 64: 4.5}, 3),
    "hrtf": Case("HRTF", "hrtf", "hrtf", {1024: 9, 64: 7.5}, 4),
    "game": Case("a game", "game", "game", {1024: 6, 64: 2.2}),
    "room": Case("HRTF and acoustics", "room", "hrtf", {256: 2}, 0.7, ROOM_COUNTS, 256),
    "level": Case("the same in 100,000 triangles", "room", "hrtf", counts=ROOM_COUNTS,
                  headline=256, triangles=100_000),
    "building": Case("the same in 72 rooms", "building", "hrtf", counts=(16, 64, 256), headline=64),
    "virtual": Case("virtual voices", "virtual", None, counts=(64, 1024)),
    "fading": Case("fading voices", "fading", None, counts=(1024,)),
}


@dataclass
class Result:
    """Nanoseconds per voice per frame, by instruction set or peer."""
    best: dict[str, float]
    names: dict[str, str]


def pinna_command(stack: ExitStack, programs: Programs, case: Case, voices: int,
                  simd: str) -> Command:
    limiter = [] if case.scenario == "game" else ["--no-limiter"]  # the peers run without theirs
    files = ([assets.music(programs, 44100)] if case.scenario == "game" else
             [assets.level(programs, case.triangles)] if case.scenario == "room" else [])
    daemon = stack.enter_context(programs.daemon("--simd", simd, *limiter))
    return daemon.job("mix", case.scenario, voices, *files)


def peer_commands(programs: Programs, case: Case, voices: int) -> dict[str, Command]:
    commands = {}
    if case.peer_scenario and programs.has_peer(OPENAL):
        resampler = programs.openal_resampler("fast" if case.scenario == "fast" else "high")
        music = [assets.music(programs, 44100)] if case.scenario == "game" else []
        commands[OPENAL] = programs.openal(resampler, case.peer_scenario, voices, *music)
    if case.scenario == "fast" and programs.has_peer(FAUDIO):
        commands[FAUDIO] = programs.faudio(voices)
    return commands


def measure(programs: Programs, case: Case, voices: int, instruction_sets: list[str],
            seconds: float) -> Result:
    """Each engine has `seconds` of turns, and at least FEWEST_TURNS. The turn goes to the one that
    has had the least time, so all meet the machine's quiet and busy moments alike."""
    with ExitStack() as stack:
        commands = {simd: pinna_command(stack, programs, case, voices, simd)
                    for simd in instruction_sets} | peer_commands(programs, case, voices)
        if case.scenario == "fading":
            commands[STEADY] = pinna_command(stack, programs, CASES["pan"], voices,
                                             instruction_sets[0])
        engines = {key: stack.enter_context(contestant(command))
                   for key, command in commands.items()}
        turns: dict[str, list[float]] = {key: [] for key in engines}
        used = dict.fromkeys(engines, 0.0)
        while due := [key for key in engines
                      if used[key] < seconds or len(turns[key]) < FEWEST_TURNS]:
            key = min(due, key=used.__getitem__)
            started = time.monotonic()
            turns[key].append(engines[key].take_turn())
            used[key] += time.monotonic() - started
    return Result({key: min(figures) for key, figures in turns.items()},
                  {key: engine.name for key, engine in engines.items()})

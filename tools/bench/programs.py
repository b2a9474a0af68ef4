"""Builds and starts the daemon and the engines' programs. turns.h says how they talk."""
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTRUCTION_SETS = ("avx512", "avx2", "neon", "sse2", "scalar")  # the fastest first


class BenchError(Exception):
    """A program failed, or one of its checks did."""


@dataclass(frozen=True)
class Command:
    words: Sequence[object]
    environment: dict[str, str] | None = None

    def start(self) -> "subprocess.Popen[bytes]":
        return subprocess.Popen([str(word) for word in self.words], env=self.environment,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                stderr=subprocess.PIPE)

    def failure(self, errors: bytes) -> BenchError:
        cause = errors.decode(errors="replace").strip()
        return BenchError(f"{' '.join(map(str, self.words))}: {cause}")

    def output(self, given: str = "") -> bytes:
        with self.start() as process:
            output, errors = process.communicate(given.encode())
        if process.returncode:
            raise self.failure(errors or output)  # ninja reports on its output
        return output


@dataclass(frozen=True)
class Daemon:
    driver_words: Sequence[object]
    seconds_to_ready: float
    process_id: int
    socket: str

    def cpu_ns(self) -> int:
        """Of the control thread, which under the manual clock also plays the audio thread."""
        return int(Path(f"/proc/{self.process_id}/schedstat").read_text().split()[0])

    def job(self, *words: object) -> Command:
        return Command([*self.driver_words, *words])


class Contestant:
    """An engine with its scene set up, waiting for its turn."""

    def __init__(self, command: Command, process: "subprocess.Popen[bytes]") -> None:
        self.command, self.process = command, process
        self.name = self.read_line()

    def read_line(self) -> str:
        assert self.process.stdout
        line = self.process.stdout.readline().decode().strip()
        if not line:
            raise self.command.failure(self.process.communicate()[1])
        return line

    def take_turn(self) -> float:
        assert self.process.stdin
        self.process.stdin.write(b"\n")
        self.process.stdin.flush()
        return float(self.read_line())


@contextmanager
def contestant(command: Command) -> Iterator[Contestant]:
    with command.start() as process:
        yield Contestant(command, process)
        errors = process.communicate()[1]
        if process.returncode:
            raise command.failure(errors)


@dataclass(frozen=True)
class Programs:
    build: Path
    openal_folder: Path | None
    folder: Path  # for this run's files

    def compile(self) -> None:
        if not (self.build / "build.ninja").exists():
            Command(["meson", "setup", self.build, ROOT]).output()
        targets = ["server/pinnad", "tools/bench/pinna_driver"]
        known = Command(["ninja", "-C", self.build, "-t", "targets", "all"]).output().decode()
        targets += [peer for peer in ("tools/bench/openal_peer", "tools/bench/faudio_peer")
                    if f"\n{peer}:" in known]
        Command(["ninja", "-C", self.build, *targets]).output()

    def has_peer(self, name: str) -> bool:
        return (self.build / f"tools/bench/{name}_peer").exists()

    @contextmanager
    def daemon(self, *flags: str, clock: str = "manual") -> Iterator[Daemon]:
        """One of its own, apart from the user's socket, configuration and sound card."""
        with tempfile.TemporaryDirectory(prefix="pinna-") as home:
            socket = f"{home}/socket"
            command = Command(
                [self.build / "server/pinnad", "--socket", socket, "--clock", clock, *flags],
                {**os.environ, "XDG_CONFIG_HOME": home, "XDG_RUNTIME_DIR": home})
            started = time.monotonic()
            with command.start() as process:
                try:
                    Contestant(command, process)  # waits for its ready line
                    yield Daemon([self.build / "tools/bench/pinna_driver", socket, process.pid],
                                 time.monotonic() - started, process.pid, socket)
                finally:
                    process.terminate()

    def instruction_sets(self) -> list[str]:
        """Those that the daemon accepts on this CPU."""
        accepted = []
        for name in INSTRUCTION_SETS:
            try:
                with self.daemon("--simd", name):
                    accepted.append(name)
            except BenchError:
                if name == "scalar":
                    raise
        return accepted

    def openal(self, *words: object) -> Command:
        path = {"LD_LIBRARY_PATH": str(self.openal_folder)} if self.openal_folder else {}
        return Command([self.build / "tools/bench/openal_peer", *words], {**os.environ, **path})

    def openal_resampler(self, quality: str) -> str:
        """The nearest to Pinna's, by the name that this version of the library knows."""
        newer, older = {"high": ("fast_bsinc12", "bsinc12"), "fast": ("spline", "cubic")}[quality]
        try:
            self.openal(newer, "tones").output()
        except BenchError:
            return older
        return newer

    def faudio(self, voices: int) -> Command:
        return Command([self.build / "tools/bench/faudio_peer", voices])

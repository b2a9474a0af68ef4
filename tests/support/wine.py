"""A Windows player's machine, inside tests/windows/wine."""
import json
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from support.bundles import USUAL, lone_environment, run, unpack
from support.client import PATIENCE, eventually
from support.daemon import command_of, is_running
from support.programs import Game

WINE = os.environ.get("WINELOADER")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class WineGame(Game):
    def finish(self):
        """Its output may stay open, since Wine hands that on to a daemon that it starts."""
        self.resume()
        assert self.process.wait(PATIENCE) == 0


class Player:
    """Has the bundle unpacked with tests/windows/game.exe beside the DLL, and application data of
    their own."""

    def __init__(self, folder):
        self.folder = folder
        self.bundle = unpack("windows", folder)
        shutil.copy(USUAL / "windows/tests/windows/game.exe", self.bundle / "bin")
        self.env = {**lone_environment(folder), "APPDATA": windows_path(folder / "roaming"),
                    "LOCALAPPDATA": windows_path(folder)}
        self.started = []

    def command(self, program, *words):
        """A bare name is that of a program in the bundle."""
        return [WINE, str(self.bundle / "bin" / program), *map(str, words)]

    def run(self, *words, **options):
        return run(*self.command(*words), **{"env": self.env, "cwd": self.folder, **options})

    def ask(self, *words):
        return json.loads(self.run("pinnactl.exe", "--json", *words))

    def spawn(self, *words):
        self.started.append(subprocess.Popen(
            self.command(*words), env=self.env, cwd=self.folder, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        return self.started[-1]

    def game(self, *words, waits=False):
        """If it `waits`, it connects only when it is resumed."""
        game = WineGame(self.spawn("game.exe", *words))
        game.wait("ready")
        if not waits:
            game.resume()
        return game

    def processes(self, flag):
        """The ids of the running pinnad.exe from this player's folder that were given that flag."""
        found = []
        for path in Path("/proc").glob("[0-9]*"):
            program, *words = command_of(path.name) or [""]
            if (windows_path(self.folder) + "\\" in windows_path(program.removeprefix("Z:"))
                    and program.endswith("pinnad.exe") and flag in words):
                found.append(int(path.name))
        return list(filter(is_running, found))

    def daemons(self):
        return self.processes("--socket")

    def decoders(self):
        return self.processes("--sandbox-child")

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()
        for daemon in self.daemons():
            with suppress(ProcessLookupError):
                os.kill(daemon, signal.SIGKILL)
        eventually(lambda: not self.daemons() + self.decoders())

"""Runs the real pinnad, apart from the user's own socket, configuration and sound card."""
import json
import os
import select
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from support.client import PATIENCE, Client

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PINNA_BUILD", ROOT / "build")).resolve()
PINNAD = BUILD / "server/pinnad"
PINNACTL = BUILD / "tools/pinnactl/pinnactl"
SANITIZED = bool(os.environ.get("PINNA_SANITIZED"))
UNDER_WINE = os.environ.get("PINNA_TARGET") == "windows"
FORKED_WITHOUT_EXEC = 0x40  # among a process's flags


def private_environment(folder):
    """An environment whose default socket and configuration lie in `folder`."""
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("PINNA_SERVER", "PINNA_TOKEN")}
    return {**environment, "XDG_RUNTIME_DIR": str(folder), "XDG_CONFIG_HOME": str(folder),
            "PATH": f"{PINNAD.parent}:{PINNACTL.parent}:{os.environ['PATH']}"}


def process_status(process):
    """The fields of /proc/PID/stat from the state on, or None for a process that has gone."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None


def resident_bytes(processes):
    statuses = map(process_status, processes)
    return sum(int(fields[21]) for fields in statuses if fields) * os.sysconf("SC_PAGE_SIZE")


def words_in(path):
    """Of a file in /proc. There are none once its process has gone."""
    try:
        return path.read_text(errors="replace").split("\0")
    except OSError:
        return []


def command_of(process):
    """Its words. A fork has none until it runs its own program: it would pass for its parent."""
    fields = process_status(process)
    if not fields or int(fields[6]) & FORKED_WITHOUT_EXEC:
        return []
    return words_in(Path(f"/proc/{process}/cmdline"))


def open_files(process):
    """What its descriptors lead to. Any of them may close, or it may end, while they are read."""
    links = []
    with suppress(OSError):
        for descriptor in Path(f"/proc/{process}/fd").iterdir():
            with suppress(OSError):
                links.append(os.readlink(descriptor))
    return links


def is_running(process):
    return (process_status(process) or "Z")[0] != "Z"


class Daemon:
    def __init__(self, *flags, clock="manual", limiter=False, config=None, env=None, wrapper=(),
                 **popen):
        """`config` is a dict for the configuration file; `wrapper` a command to run it under."""
        self._temporary = tempfile.TemporaryDirectory(prefix="pinna-")  # short, for the socket
        self.folder = Path(self._temporary.name)
        self.socket = self.folder / "pinna/socket"
        self.config = self.folder / "pinna/pinnad.json"
        self.env = {**private_environment(self.folder), **(env or {})}
        self.clients = []
        if config is not None:
            self.config.parent.mkdir(mode=0o700)
            self.config.write_text(json.dumps({"version": 1, **config}))
        command = [*wrapper, PINNAD, "--clock", clock, *([] if limiter else ["--no-limiter"]),
                   *flags]
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(list(map(str, command)), env=self.env, text=True,
                                            stdout=subprocess.PIPE, stderr=log, **popen)
        answered = select.select([self.process.stdout], [], [], PATIENCE)[0]
        self.ready = self.process.stdout.readline().strip() if answered else ""
        if not self.ready.startswith("ready "):
            self.process.kill()
            self.process.wait()
            raise AssertionError(f"pinnad did not start: {self.log}")
        host, _, port = self.ready.partition(" tcp=")[2].rpartition(":")
        self.tcp = (host.strip("[]"), int(port)) if port else None

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    @property
    def children(self):
        """The ids of its decoder processes."""
        if UNDER_WINE:  # whose processes have no parent, but do inherit the environment
            mark = f"XDG_RUNTIME_DIR={self.folder}"
            return [int(path.name) for path in Path("/proc").glob("[0-9]*")
                    if "--sandbox-child" in words_in(path / "cmdline")
                    and mark in words_in(path / "environ")]
        return [int(path.name) for path in Path("/proc").glob("[0-9]*")
                if (fields := process_status(path.name)) and fields[0] != "Z"
                and int(fields[1]) == self.process.pid]

    @staticmethod
    def files_of(child):
        """The files of the tests' own that a process has open."""
        return [link for link in open_files(child) if "pytest" in link]

    @property
    def resident_bytes(self):
        """With that of its children."""
        return resident_bytes([self.process.pid, *self.children])

    def open(self, tcp=False):
        """A connection that has not said hello."""
        self.clients.append(Client(self.tcp if tcp else self.socket))
        return self.clients[-1]

    def connect(self, tcp=False, **hello):
        return self.open(tcp).hello(**hello)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def terminate(self):
        """Asks it to end. Wine passes SIGINT on as a Ctrl-C, and is killed by SIGTERM."""
        self.process.send_signal(signal.SIGINT if UNDER_WINE else signal.SIGTERM)

    def stop(self):
        """Ends it, and requires a clean exit: that is where the sanitizers report."""
        try:
            if self.process.returncode != -signal.SIGKILL:
                self.process.send_signal(signal.SIGCONT)
                self.terminate()
                assert self.process.wait(PATIENCE) == 0, self.log
        finally:
            self.kill()
            self.process.stdout.close()
            for client in self.clients:
                client.close()
            self._temporary.cleanup()

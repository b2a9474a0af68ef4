"""Finds a daemon, or starts one."""
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from contextlib import contextmanager
from typing import Callable, Iterator, Optional, Sequence

from ._errors import Disconnected, Error

if sys.platform == "win32":
    from . import _windows as _system
else:
    from . import _linux as _system

VERSION = "0.2.0"
TCP_SCHEME = "tcp://"
IDLE_EXIT_SECONDS = 10
MOST_LOG_BYTES = 1 << 20
MOST_STARTS = 3
CARRIED = os.path.join(os.path.dirname(__file__), "daemon")  # in a wheel for one platform

open_local = _system.open_local

_in_children: "weakref.WeakKeyDictionary[object, weakref.WeakMethod[Callable[[], None]]]" = (
    weakref.WeakKeyDictionary())


def call_in_forked_child(owner: object, method: Callable[[], None]) -> None:
    """Has the child of each fork() call `owner`'s method, for as long as the owner lives."""
    _in_children[owner] = weakref.WeakMethod(method)


def _after_fork() -> None:
    for reference in list(_in_children.values()):
        if method := reference():
            method()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


@contextmanager
def standard_descriptors_held() -> Iterator[None]:
    """Keeps new descriptors off 0, 1 and 2, where a game that has closed those would print."""
    held = [os.open(os.devnull, os.O_RDWR) for _ in range(3)]
    try:
        yield
    finally:
        for descriptor in held:
            os.close(descriptor)


def default_address() -> str:
    return os.environ.get("PINNA_SERVER") or _system.user_address()


def is_outdated(version: str) -> bool:
    """Whether a daemon of that version may lack what this package calls."""
    def numbers(text: str) -> list[int]:
        return list(map(int, re.findall("[0-9]+", text)))
    return numbers(version) < numbers(VERSION)


def open_tcp(address: str, timeout: Optional[float]) -> socket.socket:
    host, _, port = address[len(TCP_SCHEME):].rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise Error("invalid", f'"{address}" is not tcp://HOST:PORT')
    try:
        connection = socket.create_connection((host.strip("[]"), int(port)), timeout)
    except OSError as error:
        raise Disconnected(f"cannot connect to {address}: {error}") from error
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def _find_in(folders: Sequence[str]) -> Optional[str]:
    """On Windows, which() with a bare name would look in the working folder first."""
    found = (shutil.which(os.path.join(folder, _system.PROGRAM)) for folder in folders if folder)
    return next(filter(None, found), None)


def _find_program(given: Optional[str]) -> str:
    name = given or os.environ.get("PINNA_DAEMON")
    program = shutil.which(name) if name else _find_in([CARRIED, *os.get_exec_path()])
    if not program:
        cause = f"{name} is not a program" if name else (
            "pinnad is not on $PATH, and $PINNA_DAEMON is not set")
        raise Error("not_found", f"cannot start a daemon: {cause}")
    return program


def _open_log(path: str) -> int:
    """The daemon outlives this program, so it must not hold its terminal or its pipes."""
    try:
        os.makedirs(os.path.dirname(path) or ".", 0o700, exist_ok=True)
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | _system.LOG_FLAGS
        log = os.open(f"{path}.log", flags, 0o600)
    except OSError as error:
        raise Disconnected(f"cannot start a daemon: {error}") from error
    status = os.fstat(log)
    if not _system.is_this_users(status):
        os.close(log)
        raise Error("denied", f"cannot start a daemon: {path}.log belongs to another user")
    if status.st_size > MOST_LOG_BYTES:
        os.ftruncate(log, 0)
    os.lseek(log, 0, os.SEEK_END)  # on Windows, only this process's own writes append
    return log


def _last_line(log: int, start: int) -> str:
    """What lies before `start` is from earlier daemons."""
    os.lseek(log, max(start, os.fstat(log).st_size - 512), os.SEEK_SET)
    tail = os.read(log, 512)
    return tail.decode(errors="replace").strip().rpartition("\n")[2] or "it gave no reason"


class Launcher:
    """Starts a shared daemon, which exits once it is idle, or one that ends with `close`."""

    def __init__(self, program: Optional[str], arguments: Sequence[str]) -> None:
        self._program, self._arguments = program, arguments
        self._private: Optional[subprocess.Popen[bytes]] = None
        self._folder: Optional[str] = None
        call_in_forked_child(self, self._disown)

    def _disown(self) -> None:
        """A private daemon is the parent's, and must end with the parent."""
        if self._private and self._private.stdin:
            self._private.stdin.close()
            self._private.returncode = 0
        self._private = self._folder = None

    def make_private_address(self) -> str:
        runtime = os.environ.get("XDG_RUNTIME_DIR", "")
        self._folder = tempfile.mkdtemp(prefix="pinna-",
                                        dir=runtime if os.access(runtime, os.W_OK) else None)
        return f"{self._folder}/socket"

    def _spawn(self, program: str, path: str, log: int) -> "subprocess.Popen[bytes]":
        ending = ["--exit-with-fd", "0"] if self._folder else ["--idle-exit",
                                                               str(IDLE_EXIT_SECONDS)]
        process = subprocess.Popen([program, "--socket", path, *ending, *self._arguments],
                                   stdin=subprocess.PIPE if self._folder else subprocess.DEVNULL,
                                   stdout=subprocess.DEVNULL, stderr=log, **_system.DETACHED)
        if self._folder:
            self._private = process
        else:
            threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie
        return process

    def start(self, path: str, timeout: Optional[float]) -> socket.socket:
        """Of daemons that race for one socket, one wins and the rest exit; any will do."""
        program, began = _find_program(self._program), time.monotonic()
        log = _open_log(path)
        log_start = os.fstat(log).st_size
        try:
            process, starts, started = self._spawn(program, path, log), 1, began
            while not (connection := open_local(path, timeout)):
                now = time.monotonic()
                has_failed = process.poll() is not None and now - started > 0.3
                is_late = timeout is not None and now - began > timeout
                if is_late or (has_failed and (self._folder or starts == MOST_STARTS)):
                    raise Disconnected(f"the daemon did not start: {_last_line(log, log_start)}")
                if has_failed:  # it may have lost to a daemon that was on its way out
                    process, starts, started = self._spawn(program, path, log), starts + 1, now
                time.sleep(0.005)
            return connection
        finally:
            os.close(log)

    def _remove_folder(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        if self._private:
            try:
                self._private.communicate(timeout=5)
            except subprocess.TimeoutExpired:
                self._private.kill()
                self._private.wait()
            self._private = None
        self._remove_folder()

    __del__ = _remove_folder

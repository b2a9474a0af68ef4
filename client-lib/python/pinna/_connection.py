"""Reaching a daemon: the first time, and again on a thread once it has been lost."""
from __future__ import annotations

import os
import socket
import threading
import time
from dataclasses import dataclass
from typing import Any, Optional, Sequence

from . import _daemon
from ._errors import Disconnected, Error
from ._wire import Wire

LEASES = 4096
RETRY_SECONDS = 0.1
# Between launches; and after a loss, so that a supervisor can restart its own daemon first.
LAUNCH_SECONDS = 1.0


@dataclass
class Connection:
    wire: Wire
    launcher: _daemon.Launcher
    info: dict[str, Any]  # the result of `hello`
    leases: list[int]

    def close(self) -> None:
        self.wire.close()
        self.launcher.close()


@dataclass
class Dialer:
    address: str
    start: str
    hello: dict[str, Any]
    daemon_path: Optional[str]
    daemon_arguments: Sequence[str]
    timeout: Optional[float]

    @property
    def remote(self) -> bool:
        return self.start != "private" and self.address.startswith(_daemon.TCP_SCHEME)

    @_daemon.standard_descriptors_held()
    def dial(self, may_start: bool = True) -> Connection:
        # Another game may have started the shared daemon, from an older copy of Pinna.
        for place in (self.address, f"{self.address}-{_daemon.VERSION}"):
            connection = self._dial_at(place, may_start and self.start != "never")
            version = connection.info["version"]
            if self.remote or self.start != "shared" or not _daemon.is_outdated(version):
                return connection
            connection.close()
        raise Error("unsupported", f"the daemon is version {version}, "
                                   f"older than this library's {_daemon.VERSION}")

    def _dial_at(self, place: str, may_start: bool) -> Connection:
        launcher, wire = _daemon.Launcher(self.daemon_path, self.daemon_arguments), None
        try:
            if self.start == "private":
                place = launcher.make_private_address()
            line = (_daemon.open_tcp if self.remote else _daemon.open_local)(place, self.timeout)
            if not line and not may_start:
                raise Disconnected(f"no daemon listens on {place}")
            wire = Wire(line or launcher.start(place, self.timeout))
            info = wire.call("hello", self.hello, self.timeout)
            wire.message_bytes = info["message_bytes"]
            return Connection(wire, launcher, info, self._first_leases(wire))
        except BaseException:
            if wire:
                wire.close()
            launcher.close()
            raise

    def _first_leases(self, wire: Wire) -> list[int]:
        """As many as the daemon's limits allow."""
        count = LEASES
        while count:
            try:
                return list(wire.call("handles.lease", {"count": count}, self.timeout)["handles"])
            except Error as error:
                if error.code != "limit":
                    raise
                count //= 2
        return []


class Redial:
    """Dials until it succeeds or is cancelled. `bell` turns readable when there is a connection."""

    @_daemon.standard_descriptors_held()
    def __init__(self, dialer: Dialer) -> None:
        self.bell, self._clapper = socket.socketpair()
        self._connection: Optional[Connection] = None
        self._lock = threading.Lock()
        self._has_connected, self._is_cancelled = threading.Event(), threading.Event()
        self._process = os.getpid()
        threading.Thread(target=self._run, args=(dialer,), name="pinna", daemon=True).start()

    def _run(self, dialer: Dialer) -> None:
        launch_at = 0.0 if dialer.start == "private" else time.monotonic() + LAUNCH_SECONDS
        while not self._is_cancelled.is_set():
            may_start = time.monotonic() >= launch_at
            try:
                self._hand_over(dialer.dial(may_start))
                return
            except (Error, OSError):
                launch_at = time.monotonic() + LAUNCH_SECONDS if may_start else launch_at
                self._is_cancelled.wait(RETRY_SECONDS)

    def _hand_over(self, connection: Connection) -> None:
        with self._lock:
            if self._is_cancelled.is_set():
                connection.close()
                return
            self._connection = connection
            self._has_connected.set()
            self._clapper.close()

    def take(self, timeout: Optional[float]) -> Optional[Connection]:
        if not self._has_connected.wait(timeout):
            return None
        with self._lock:
            connection, self._connection = self._connection, None
        self.cancel()
        return connection

    def cancel(self) -> None:
        if self._process != os.getpid():  # the child of a fork() has no such thread
            return
        with self._lock:
            self._is_cancelled.set()
            if self._connection:
                self._connection.close()
            self._clapper.close()
            self.bell.close()

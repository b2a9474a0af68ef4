from __future__ import annotations

import os
import sys
from contextlib import contextmanager, suppress
from typing import Any, Iterator, Literal, Optional, Sequence, cast

from . import _daemon, types
from ._errors import Disconnected, Error, TimedOut
from ._session import Session
from ._values import Path, Vector
from ._wire import Event, Wire
from .methods import Methods

PROTOCOL = 1


class Client(Methods):
    """One connection, from `connect`. Use it from one thread at a time."""

    def __init__(self, session: Session, launcher: _daemon.Launcher,
                 info: types.HelloResult) -> None:
        super().__init__(session)
        self._session, self._wire, self._launcher = session, session.wire, launcher
        self.info = info

    def close(self) -> None:
        """The client's voices fade out, and a private daemon ends."""
        self._wire.exchange()
        self._wire.close()
        self._launcher.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def fileno(self) -> int:
        """For select() or an event loop: when it is readable, call `events`."""
        return self._wire.socket.fileno()

    def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        """Any method, by name. It waits for the result."""
        return self._session.ask(method, params)

    def notify(self, method: str, /, **params: Any) -> None:
        """Any method, by name. It does not wait, and a failure comes as an `error` event."""
        self._session.notify(method, params)

    def load(self, path: Path, *, stream: bool = False, detach: bool = False) -> int:
        """A sound's handle. Over TCP, a file that exists here is uploaded."""
        params: dict[str, Any] = {"path": path}
        if self._session.remote and os.path.isfile(path):
            with open(path, "rb") as file:
                params = {"data": file.read()}
        return self._session.create("sound.load", {**params, "stream": stream, "detach": detach})

    @contextmanager
    def frame(self, timestamp: Optional[float] = None) -> Iterator[None]:
        """Sends the calls and moves inside it in one write, and waits for none of them.

        Their failures come as `error` events. Only a call that returns more than a handle still
        waits. `timestamp` is the game's clock in seconds, by which the mixer glides between moves.
        """
        session = self._session
        session.frame_depth += 1
        if timestamp is not None:
            session.timestamp = timestamp
        try:
            yield
        finally:
            session.frame_depth -= 1
            session.flush_outside_frames()
            if not session.frame_depth:
                session.timestamp = None

    def move(self, handle: int, position: Optional[Vector] = None, *,
             velocity: Optional[Vector] = None, direction: Optional[Vector] = None,
             jump: bool = False) -> None:
        """Moves a voice or an emitter, and does not wait. A jump does not glide."""
        self._session.move(handle, (position, velocity, direction), jump)

    def move_listener(self, position: Vector, forward: Vector = (0, 0, -1), up: Vector = (0, 1, 0),
                      velocity: Vector = (0, 0, 0)) -> None:
        """Does not wait."""
        self._session.move_listener(position, forward, up, velocity)

    def events(self, timeout: Optional[float] = 0) -> list[Event]:
        """Takes the events that have come, waiting up to `timeout` (None: for ever) for one."""
        queue = self._wire.events
        self._wire.wait_until(lambda: bool(queue), timeout)
        return [queue.popleft() for _ in range(len(queue))]

    def wait(self, voice: int, timeout: Optional[float] = None) -> types.VoiceEndedEvent:
        """Waits for the end of a voice that this client started, and takes only that event.

        For a voice that has already ended it returns at once, even if the event has been taken.
        """
        wire = self._wire
        wire.exchange()
        ended = next((event.params for event in wire.events
                      if event.name == "voice.ended" and event.params["handle"] == voice), None)
        if not ended and voice not in wire.endings and self._has_ended_unheard(voice):
            raise Error("stale_handle", f"voice {voice} has ended, and its event is not kept")
        if not ended and not wire.wait_until(lambda: voice in wire.endings, timeout):
            raise TimedOut(f"voice {voice} did not end in {timeout} s")
        ended = ended or wire.endings[voice]
        with suppress(ValueError):
            wire.events.remove(Event("voice.ended", ended))
        return cast(types.VoiceEndedEvent, ended)

    def _has_ended_unheard(self, voice: int) -> bool:
        if self.call("voice.get", handle=voice)["state"] != "stopped":
            return False
        if voice not in self._wire.endings:
            self.call("sync")  # a refused voice's event comes after the answers of its turn
        return voice not in self._wire.endings


@_daemon.standard_descriptors_held()
def connect(address: Optional[Path] = None, *, name: Optional[str] = None,
            scene: Optional[str] = None, token: Optional[str] = None,
            start: Literal["shared", "never", "private"] = "shared",
            daemon_path: Optional[str] = None, daemon_arguments: Sequence[str] = (),
            timeout: Optional[float] = 60) -> Client:
    """Connects to a socket path or to "tcp://HOST:PORT"; unless told, to the user's own daemon.

    With `start` "shared" a daemon is started if none runs, and with "private" one is started for
    this client alone. `timeout` bounds connecting, and then each call that waits.
    """
    if start not in ("shared", "never", "private"):
        raise ValueError(f'start must be "shared", "never" or "private", got {start!r}')
    launcher = _daemon.Launcher(daemon_path, daemon_arguments)
    where = os.fspath(address) if address else _daemon.default_address()
    if start == "private":
        where = launcher.make_private_address()
    remote = where.startswith(_daemon.TCP_SCHEME)
    hello = {"protocol": PROTOCOL, "events": True, "scene": scene,
             "name": name or os.path.basename(sys.argv[0]) or "python",
             "token": (token or os.environ.get("PINNA_TOKEN")) if remote else None}
    # Another game may have started the shared daemon, from an older copy of Pinna.
    for place in (where, f"{where}-{_daemon.VERSION}"):
        wire = None
        try:
            connection = (_daemon.open_tcp if remote else _daemon.open_local)(place, timeout)
            if not connection and start == "never":
                raise Disconnected(f"no daemon listens on {place}")
            wire = Wire(connection or launcher.start(place, timeout))
            session = Session(wire, remote, timeout)
            info = session.ask("hello", hello)
            if remote or start != "shared" or not _daemon.is_outdated(info["version"]):
                wire.message_bytes = info["message_bytes"]
                session.refill_leases()
                wire.exchange()
                return Client(session, launcher, cast(types.HelloResult, info))
            wire.close()
        except BaseException:
            if wire:
                wire.close()
            launcher.close()
            raise
    raise Error("unsupported", f"the daemon is version {info['version']}, "
                               f"older than this library's {_daemon.VERSION}")

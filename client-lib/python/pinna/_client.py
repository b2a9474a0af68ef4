from __future__ import annotations

import math
import os
import sys
from contextlib import contextmanager, suppress
from typing import Any, Iterator, Literal, Optional, Sequence, Union, cast

from . import _daemon, types
from ._connection import Dialer, Redial
from ._errors import Disconnected, Error, TimedOut
from ._flat import from_2d
from ._reply import Reply
from ._session import Session
from ._upload import read_range
from ._values import Buffer, Path, Vector
from ._wire import Event
from .methods import Methods

PROTOCOL = 1


class Client(Methods):
    """A connection, from `connect`. Use it from one thread at a time."""

    def __init__(self, dialer: Dialer, forgiving: bool) -> None:
        self._dialer, self._connection = dialer, dialer.dial()
        self._session = Session(self._connection, dialer.remote, dialer.timeout, forgiving)
        super().__init__(self._session)
        self._redial: Optional[Redial] = None
        self._has_told_of_loss = False
        self.info = cast(types.HelloResult, self._connection.info)

    @property
    def connected(self) -> bool:
        """False from the loss of the daemon until `events` has given `reconnected`."""
        return self._connection.wire.is_open

    def close(self) -> None:
        """The client's voices fade out, and a private daemon ends."""
        if self._redial:
            self._redial.cancel()
            self._redial = None
        self._connection.wire.exchange()
        self._connection.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def fileno(self) -> int:
        """For select() or an event loop: when it is readable, call `events`.

        It changes with the events `disconnected` and `reconnected`.
        """
        return (self._redial.bell if self._redial else self._connection.wire.socket).fileno()

    def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        """Any method, by name. It waits for the result, even inside a frame."""
        return self._session.call(method, params)

    def request(self, method: str, /, **params: Any) -> Reply:
        """Any method, by name. It does not wait; reading the result before it is `ready` does."""
        return self._session.request(method, params)

    def notify(self, method: str, /, **params: Any) -> None:
        """Any method, by name. It does not wait, and a failure comes as an `error` event."""
        self._session.notify(method, params)

    def load(self, path: Union[Path, Buffer], *, stream: bool = False, detach: bool = False,
             **keys: Any) -> int:
        """A sound's handle, from a path or a file's bytes, and any other keys of `sound.load`.

        Over TCP, a file that exists here is uploaded.
        """
        if not isinstance(path, (str, os.PathLike)):
            keys["data"] = path
        elif self._session.remote and os.path.isfile(path):
            keys["data"] = read_range(path, keys.pop("byte_offset", None) or 0,
                                      keys.pop("byte_length", None))
            if os.fspath(path).lower().endswith(".amb") and keys.get("ambisonic") in (None, "auto"):
                keys["ambisonic"] = "fuma"
        else:
            keys["path"] = path
        return self._session.create("sound.load", {**keys, "stream": stream, "detach": detach})

    @contextmanager
    def frame(self, timestamp: Optional[float] = None) -> Iterator[None]:
        """Sends the calls and moves inside it in one write, and waits for none of them.

        Their failures come as `error` events, and a result that is more than a handle is a `Reply`.
        `timestamp` is the game's clock in seconds, by which the mixer glides between moves.
        """
        session = self._session
        if not session.frame_depth:
            session.leases.begin_frame()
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
                      velocity: Vector = (0, 0, 0), *, jump: bool = False) -> None:
        """Does not wait. With `jump`, the listener and all else in this frame do not glide."""
        self._session.move_listener(position, forward, up, velocity, jump=jump)

    def move_2d(self, handle: int, x: float, y: float, *, jump: bool = False) -> None:
        """As `move`, to a point of `pinna.from_2d`."""
        self.move(handle, from_2d(x, y), jump=jump)

    def move_listener_2d(self, x: float, y: float, heading: float = 0) -> None:
        """`heading` is in degrees, clockwise from up the screen."""
        angle = math.radians(heading)
        self.move_listener(from_2d(x, y), from_2d(math.sin(angle), -math.cos(angle)))

    def play_2d(self, sound: int, x: float, y: float, **keys: Any) -> int:
        """As `voice.play`, at a point of `pinna.from_2d`."""
        return self.voice.play(sound, position=from_2d(x, y), **keys)

    def estimate_time(self) -> int:
        """The mixer's time now, for `at`: worked out from the last time the daemon told it."""
        return self._session.clock.estimate()

    def events(self, timeout: Optional[float] = 0) -> list[Event]:
        """Takes the events that have come, waiting up to `timeout` (None: for ever) for one.

        After the daemon is lost, this is what reconnects, and it then gives `reconnected`.
        """
        wire = self._connection.wire
        try:
            self._session.flush_outside_frames()
            wire.wait_until(lambda: bool(wire.events), timeout)
        except Disconnected as loss:
            if not wire.is_lost:
                raise
            if not wire.events:
                return self._events_while_lost(loss, timeout)
        return [wire.events.popleft() for _ in range(len(wire.events))]

    def _events_while_lost(self, loss: Disconnected, timeout: Optional[float]) -> list[Event]:
        forgiving, is_news = self._session.forgiving, not self._has_told_of_loss
        self._has_told_of_loss = True
        # A program that takes the exception may make a new client, and want no more of this one.
        if not self._redial and (forgiving or not is_news):
            self._redial = Redial(self._dialer)
        if is_news and forgiving:
            return [Event("disconnected", {"code": loss.code, "message": loss.message})]
        connection = self._redial and self._redial.take(timeout if forgiving else 0)
        if not connection:
            if forgiving:
                return []
            raise loss
        self._connection.close()
        self._connection, self._redial, self._has_told_of_loss = connection, None, False
        self._session.attach(connection)
        self.info = cast(types.HelloResult, connection.info)
        return [Event("reconnected", {})]

    def wait(self, voice: int, timeout: Optional[float] = None) -> types.VoiceEndedEvent:
        """Waits for the end of a voice that this client started, and takes only that event.

        For a voice that has already ended it returns at once, even if the event has been taken.
        """
        wire = self._connection.wire
        wire.exchange()
        ended = next((event.params for event in wire.events
                      if event.name == "voice.ended" and event.params["handle"] == voice), None)
        if not ended and voice not in wire.endings:
            self._wait_for_ending(voice, timeout)
        ended = ended or wire.endings[voice]
        with suppress(ValueError):
            wire.events.remove(Event("voice.ended", ended))
        return cast(types.VoiceEndedEvent, ended)

    def _wait_for_ending(self, voice: int, timeout: Optional[float]) -> None:
        wire = self._connection.wire
        failures: list[Error] = []

        def note_state(error: Any, result: Any) -> None:
            if error:
                failures.append(Error(error["code"], error["message"]))
            elif result["state"] == "stopped":
                # A refused voice's event comes after the answers of its turn, so take another.
                wire.request("voice.get", {"handle": voice}, lambda *_: failures.append(
                    Error("stale_handle", f"voice {voice} has ended, and its event is not kept")))

        wire.request("voice.get", {"handle": voice}, note_state)
        if not wire.wait_until(lambda: voice in wire.endings or bool(failures), timeout):
            raise TimedOut(f"voice {voice} did not end in {timeout} s")
        if voice not in wire.endings:
            raise failures[0]


def connect(address: Optional[Path] = None, *, name: Optional[str] = None,
            scene: Optional[str] = None, token: Optional[str] = None,
            start: Literal["shared", "never", "private"] = "shared",
            daemon_path: Optional[str] = None, daemon_arguments: Sequence[str] = (),
            timeout: Optional[float] = 60, forgiving: bool = False) -> Client:
    """Connects to a socket path or to "tcp://HOST:PORT"; unless told, to the user's own daemon.

    With `start` "shared" a daemon is started if none runs, and with "private" one is started for
    this client alone. `timeout` bounds connecting, and then each call that waits. A
    `forgiving` client tells of a lost or stuck daemon in events, and its calls then do nothing,
    where they would otherwise raise.
    """
    if start not in ("shared", "never", "private"):
        raise ValueError(f'start must be "shared", "never" or "private", got {start!r}')
    where = os.fspath(address) if address else _daemon.default_address()
    hello = {"protocol": PROTOCOL, "events": True, "scene": scene,
             "name": name or os.path.basename(sys.argv[0]) or "python"}
    dialer = Dialer(where, start, hello, daemon_path, daemon_arguments, timeout)
    if dialer.remote:
        hello["token"] = token or os.environ.get("PINNA_TOKEN")
    return Client(dialer, forgiving)

"""Decides how each call travels: as a request that waits, or inside a frame without waiting."""
import os
import struct
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Optional

from ._clock import MixerClock
from ._connection import Connection
from ._errors import Error, TimedOut
from ._leases import Leases
from ._reply import Reply
from ._upload import oversized_key, upload
from ._values import Vector, samples_to_bytes
from ._wire import NOTIFICATION, Event

BEHIND_BYTES = 1 << 20
MOST_HELD = 65536
ENDINGS = (".stop", ".stop_all", ".free", ".close", ".end")
SETTINGS = (".set", ".seek")
WAITS = ("sync", "render")  # waiting is what they are for
POSITION, VELOCITY, DIRECTION, JUMP = 1, 2, 4, 8
TRANSFORMS_OVERHEAD = 256  # bytes of that message besides its records
RECORD = struct.Struct("<Q9fI")


def _subject(params: dict[str, Any]) -> tuple[Any, ...]:
    """What a setting is about: its keys, and the values of those that name its object."""
    return tuple((key, repr(value) if key in ("handle", "name", "scene", "reset", "at")
                  else isinstance(value, dict) and _subject(value))
                 for key, value in sorted(params.items()) if key != "fade")


class Session:
    def __init__(self, connection: Connection, remote: bool, timeout: Optional[float],
                 forgiving: bool) -> None:
        self.remote, self.timeout, self.forgiving = remote, timeout, forgiving
        self.frame_depth = 0
        self.timestamp: Optional[float] = None
        self.attach(connection)

    def attach(self, connection: Connection) -> None:
        """Forgets all that was meant for the last connection."""
        self.wire = connection.wire
        self.leases = Leases(self.wire, connection.leases)
        self.clock = MixerClock(self.wire, connection.info)
        self._is_behind = False  # the daemon has left much of the earlier frames unread
        self._allowance = 0  # for the unsent bytes of uploads, which do not count as that
        self._has_reported_busy = False
        self._held: dict[tuple[Any, ...], bytes] = {}  # the latest settings, while it is behind
        self._moves: dict[int, list[Any]] = {}  # as RECORD has them
        self._listener: Optional[bytes] = None
        self._jumps = False

    def _prepared(self, params: dict[str, Any]) -> dict[str, Any]:
        for key, value in params.items():
            if value is None:
                continue
            if key in ("path", "hrtf") and value and not self.remote:
                params[key] = os.path.join(os.getcwd(), value)
            elif key == "pcm":
                params[key] = samples_to_bytes(value, params.get("format") == "int16")
            elif key in ("data", "packed", "listener") and hasattr(value, "tobytes"):
                params[key] = value.tobytes()
        if params.get("handle") in self._moves:  # an earlier move must not undo this call
            self._queue_moves()
        return params

    @contextmanager
    def _fitted(self, method: str, params: dict[str, Any],
                waits: bool = False) -> Iterator[dict[str, Any]]:
        """Gives prepared parameters that fit a message, for the call that is made inside it."""
        key = oversized_key(self.wire, method, params)
        if not key:
            yield params
            return
        wire, refusals = self.wire, []

        def on_refusal(error: Any) -> None:
            refusals.append(Error(error["code"], error["message"]))
            if not waits:
                wire.add_event(Event("error", {"method": method, "handle": params.get("handle"),
                                               **error}))

        with upload(wire, self.leases, params[key], on_refusal) as handle:
            self._allowance = len(wire.unsent)
            try:
                yield {**params, key: None, "upload": handle}
            except Error as error:  # without its upload, the load can only tell of a stale handle
                raise (refusals[0] if refusals else error) from None

    def call(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        """Waits, even inside a frame."""
        self._release_held()
        self._queue_moves()
        with self._fitted(method, self._prepared(params), waits=True) as fitted:
            result = self.wire.call(method, fitted, self.timeout)
        if method in WAITS:
            self.clock.note(result)
        return result

    def ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        if self.frame_depth and method not in WAITS:
            return self.request(method, params)
        return self.call(method, params)

    def open(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        if not self.frame_depth:
            return self.call(method, params)
        return self.request(method, params, makes_handle=True)

    def request(self, method: str, params: dict[str, Any], makes_handle: bool = False) -> Reply:
        wire, is_awaited = self.wire, False

        def wait_until(is_done: Callable[[], bool]) -> None:
            nonlocal is_awaited
            is_awaited = True
            if not wire.wait_until(is_done, self.timeout):
                raise TimedOut(f"{method}: no answer in {self.timeout} s")

        def settle(error: Any, result: Any) -> None:
            reply.settle(error and Error(error["code"], error["message"]), result)
            if error and not is_awaited and error["code"] != "stale_handle":
                wire.add_event(Event("error", {"method": method, "handle": handle, **error}))

        reply, handle = Reply(wait_until), params.get("handle")
        try:
            with self._lease(params, makes_handle):
                self._check_room(method)
                self._queue_moves()
                with self._fitted(method, self._prepared(params)) as fitted:
                    wire.request(method, fitted, settle)
            handle = params.get("handle")
        except Error as error:
            self._forgive(method, error)
            reply.settle(error)
            handle = 0
        if makes_handle:
            reply["handle"] = handle
        self.flush_outside_frames()
        return reply

    @contextmanager
    def _lease(self, params: dict[str, Any], is_wanted: bool = True) -> Iterator[None]:
        """Gives the call a handle, unless it has one, and takes it back if nothing is sent."""
        if not is_wanted or params.get("handle"):
            yield
            return
        self.wire.check_open()
        params["handle"] = self.leases.take()
        try:
            yield
        except Exception:
            self.leases.give_back(params["handle"])
            raise

    def _forgive(self, method: str, error: Error) -> None:
        """Raises, unless the game has asked to play on through a lost or a stuck daemon."""
        if not self.forgiving or not (error.code == "busy" or self.wire.is_lost):
            raise error
        if error.code == "busy" and not self._has_reported_busy:
            self._has_reported_busy = True
            self.wire.add_event(Event("error", {"method": method, "handle": None,
                                                "code": error.code, "message": error.message}))

    def _has_room(self) -> bool:
        if self._is_behind:
            self._flush()
        return not self._is_behind

    def _check_room(self, method: str) -> None:
        if not self._has_room():
            raise Error("busy", f"{method}: the daemon is not reading, so it was not sent")

    def _queue(self, method: str, params: dict[str, Any]) -> None:
        params = self._prepared(params)
        if method.endswith(ENDINGS):
            self._release_held()
        elif method.endswith(SETTINGS) and not self._has_room():
            subject = method, _subject(params)
            message = self.wire.pack([NOTIFICATION], method, params)
            if self._held.pop(subject, None) or len(self._held) < MOST_HELD:
                self._held[subject] = message
                return
            self._check_room(method)
        else:
            self._check_room(method)
        with self._fitted(method, params) as fitted:
            self.wire.notify(method, fitted)

    def _release_held(self) -> None:
        self.wire.unsent += b"".join(self._held.values())
        self._held.clear()

    def notify(self, method: str, params: dict[str, Any]) -> None:
        if self.forgiving and params.get("handle") == 0:
            return
        try:
            self._queue(method, params)
        except Error as error:
            self._forgive(method, error)
        self.flush_outside_frames()

    def send(self, method: str, params: dict[str, Any]) -> None:
        if self.frame_depth or (self.forgiving and params.get("handle") == 0):
            self.notify(method, params)
            return
        try:
            self.call(method, params)
        except Error as error:  # a voice may end at any moment, so that is no mistake
            if error.code != "stale_handle" or not method.startswith("voice."):
                self._forgive(method, error)

    def create(self, method: str, params: dict[str, Any]) -> int:
        try:
            if not self.frame_depth:
                return int(self.call(method, params)["handle"])
            with self._lease(params):
                self._queue(method, params)
            return int(params["handle"])
        except Error as error:
            self._forgive(method, error)
            return 0

    def move(self, handle: int, vectors: tuple[Optional[Vector], ...], jump: bool) -> None:
        record = list(self._moves.get(handle) or [handle, *9 * [0.0], 0])
        for index, vector in enumerate(vectors):
            if vector is not None:
                x, y, z = vector
                record[1 + 3 * index:4 + 3 * index] = x, y, z
                record[-1] |= (POSITION, VELOCITY, DIRECTION)[index]
        record[-1] |= JUMP if jump else 0
        RECORD.pack(*record)  # so that a bad value fails here, and not with the whole frame
        self._moves[handle] = record
        self.flush_outside_frames()

    def move_listener(self, *vectors: Vector, jump: bool) -> None:
        self._listener = b"".join(struct.pack("<3f", *vector) for vector in vectors)
        self._jumps |= jump
        self.flush_outside_frames()

    def _queue_moves(self) -> None:
        data = b"".join(RECORD.pack(*record) for record in self._moves.values())
        listener = {"listener": self._listener} if self._listener else {}
        shared: dict[str, Any] = {} if self.timestamp is None else {"timestamp": self.timestamp}
        if self._jumps:
            shared["jump"] = True
        self._moves, self._listener, self._jumps = {}, None, False
        most = (self.wire.message_bytes - TRANSFORMS_OVERHEAD) // RECORD.size * RECORD.size
        for start in range(0, len(data), most):
            records = data[start:start + most]
            self.wire.notify("transforms", {"data": records, **listener, **shared})
            listener = {}
        if listener:
            self.wire.notify("transforms", {**listener, **shared})

    def _flush(self) -> None:
        self.wire.exchange()
        unsent = len(self.wire.unsent)
        self._allowance = min(self._allowance, unsent)
        self._is_behind = self.wire.is_open and unsent > BEHIND_BYTES + self._allowance
        if not self._is_behind:
            self._release_held()

    def flush_outside_frames(self) -> None:
        if self.frame_depth:
            return
        if self._has_room():  # else they wait here, where newer moves replace older ones
            self._has_reported_busy &= self.leases.is_spent
            try:
                self._queue_moves()
            except Error as error:
                self._forgive("transforms", error)
        self._flush()

"""Decides how each call travels: as a request that waits, or inside a frame as a notification."""
import os
import struct
from typing import Any, Optional

from ._errors import Error
from ._values import Vector, samples_to_bytes
from ._wire import Wire

LEASES = 1024
BEHIND_BYTES = 1 << 20
POSITION, VELOCITY, DIRECTION, JUMP = 1, 2, 4, 8
TRANSFORMS_OVERHEAD = 256  # bytes of that message besides its records
RECORD = struct.Struct("<Q9fI")


class Session:
    def __init__(self, wire: Wire, remote: bool, timeout: Optional[float]) -> None:
        self.wire, self.remote, self.timeout = wire, remote, timeout
        self.frame_depth = 0
        self.timestamp: Optional[float] = None
        self._leases: list[int] = []
        self._is_leasing = False
        self._is_behind = False  # the daemon has left much of the earlier frames unread
        self._moves: dict[int, list[Any]] = {}  # as RECORD has them
        self._listener: Optional[bytes] = None

    def _prepared(self, params: dict[str, Any]) -> dict[str, Any]:
        for key, value in params.items():
            if value is None:
                continue
            if key in ("path", "hrtf") and value and not self.remote:
                params[key] = os.path.join(os.getcwd(), value)
            elif key == "pcm":
                params[key] = samples_to_bytes(value)
            elif key in ("data", "packed", "listener") and hasattr(value, "tobytes"):
                params[key] = value.tobytes()
        if params.get("handle") in self._moves:  # an earlier move must not undo this call
            self._queue_moves()
        return params

    def ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._queue_moves()
        return self.wire.call(method, self._prepared(params), self.timeout)

    def notify(self, method: str, params: dict[str, Any]) -> None:
        ends_something = method.endswith((".stop", ".stop_all", ".free", ".close", ".end"))
        if self._is_behind and not ends_something:
            self._flush()
            if self._is_behind:
                raise Error("busy", f"{method}: the daemon is not reading, so it was not sent")
        self.wire.notify(method, self._prepared(params))
        self.flush_outside_frames()

    def send(self, method: str, params: dict[str, Any]) -> None:
        if self.frame_depth:
            self.notify(method, params)
            return
        try:
            self.ask(method, params)
        except Error as error:  # a voice may end at any moment, so that is no mistake
            if error.code != "stale_handle" or not method.startswith("voice."):
                raise

    def create(self, method: str, params: dict[str, Any]) -> int:
        if not self.frame_depth:
            return int(self.ask(method, params)["handle"])
        handle: int = params.get("handle") or self._take_lease()
        try:
            self.notify(method, {**params, "handle": handle})
        except Exception:  # nothing was sent, so the lease is still good
            self._leases += [] if params.get("handle") else [handle]
            raise
        return handle

    def refill_leases(self) -> None:
        def take(error: Any, result: Any) -> None:
            self._is_leasing = False
            self._leases += [] if error else result["handles"]
        if len(self._leases) < LEASES // 2 and not self._is_leasing:
            self.wire.request("handles.lease", {"count": LEASES // 2}, take)
            self._is_leasing = True

    def _take_lease(self) -> int:
        self.refill_leases()
        if not self._leases:  # more than half of them were used in one frame
            self.wire.wait_until(lambda: not self._is_leasing, self.timeout)
        if not self._leases:
            raise Error("busy", "the daemon has not leased any more handles")
        return self._leases.pop()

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

    def move_listener(self, *vectors: Vector) -> None:
        self._listener = b"".join(struct.pack("<3f", *vector) for vector in vectors)
        self.flush_outside_frames()

    def _queue_moves(self) -> None:
        data = b"".join(RECORD.pack(*record) for record in self._moves.values())
        listener = {"listener": self._listener} if self._listener else {}
        stamp = {} if self.timestamp is None else {"timestamp": self.timestamp}
        self._moves, self._listener = {}, None
        most = (self.wire.message_bytes - TRANSFORMS_OVERHEAD) // RECORD.size * RECORD.size
        for start in range(0, len(data), most):
            self.wire.notify("transforms", {"data": data[start:start + most], **listener, **stamp})
            listener = {}
        if listener:
            self.wire.notify("transforms", {**listener, **stamp})

    def _flush(self) -> None:
        self.wire.exchange()
        self._is_behind = len(self.wire.unsent) > BEHIND_BYTES

    def flush_outside_frames(self) -> None:
        if self.frame_depth:
            return
        if not self._is_behind:  # else they wait here, where newer moves replace older ones
            self._queue_moves()
        self._flush()

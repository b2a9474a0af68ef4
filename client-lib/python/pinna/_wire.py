"""MessagePack-RPC on a socket that never blocks. It reads whenever it waits to write, so the two
ends cannot both be stuck on a full socket."""
import selectors
import socket
import time
from collections import OrderedDict, deque
from typing import Any, Callable, NamedTuple, Optional

import msgpack

from ._daemon import call_in_forked_child
from ._errors import Disconnected, Error, TimedOut
from ._values import plain

REQUEST, RESPONSE, NOTIFICATION = range(3)
MOST_EVENTS = 65536
MOST_ENDINGS = 16384
NO_SIGPIPE = getattr(socket, "MSG_NOSIGNAL", 0)


class Event(NamedTuple):
    name: str  # such as "voice.ended"
    params: dict[str, Any]


class Wire:
    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        self.socket = connection
        self.unsent = bytearray()
        self.events: deque[Event] = deque()
        self._selector = selectors.DefaultSelector()
        self._selector.register(connection, selectors.EVENT_READ)
        self._unpacker = msgpack.Unpacker(max_buffer_size=2**31 - 1)
        self.endings: OrderedDict[int, dict[str, Any]] = OrderedDict()  # the latest, by voice
        self.message_bytes = 2**31 - 1  # until `hello` has told the daemon's limit
        self._last_id = 0
        self._handlers: dict[int, Callable[[Any, Any], None]] = {}
        self._closed_because: Optional[str] = None
        self.is_lost = False  # the daemon has gone, and this side has not closed
        call_in_forked_child(self, self._disown)

    def _disown(self) -> None:
        self.close("this client stayed with the parent of a fork(); connect again in the child")

    def close(self, reason: str = "the client is closed") -> None:
        self._closed_because, self.is_lost = self._closed_because or reason, False
        self._selector.close()
        self.socket.close()

    @property
    def is_open(self) -> bool:
        return self._closed_because is None

    def check_open(self) -> None:
        if self._closed_because is not None:
            raise Disconnected(self._closed_because)

    def pack(self, head: list[int], method: str, params: dict[str, Any]) -> bytes:
        self.check_open()
        message: bytes = msgpack.packb([*head, method, [params]], default=plain)
        if len(message) > self.message_bytes:  # the daemon would close the connection
            raise Error("limit", f"{method}: {len(message)} bytes are over the limit "
                                 f"message_bytes, {self.message_bytes}")
        return message

    def notify(self, method: str, params: dict[str, Any]) -> None:
        self.unsent += self.pack([NOTIFICATION], method, params)

    def request(self, method: str, params: dict[str, Any],
                on_response: Callable[[Any, Any], None]) -> None:
        """`on_response` gets the error and the result, of which one is None."""
        self._last_id = (self._last_id + 1) % 2**32
        self.unsent += self.pack([REQUEST, self._last_id], method, params)
        self._handlers[self._last_id] = on_response

    def call(self, method: str, params: dict[str, Any], timeout: Optional[float]) -> dict[str, Any]:
        answer: list[Any] = []
        self.request(method, params, lambda *response: answer.extend(response))
        if not self.wait_until(lambda: bool(answer), timeout):
            raise TimedOut(f"{method}: no answer in {timeout} s")
        if answer[0] is not None:
            raise Error(answer[0]["code"], answer[0]["message"])
        return dict(answer[1])

    def wait_until(self, is_done: Callable[[], bool], timeout: Optional[float]) -> bool:
        """What was read before the daemon went away still counts."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while True:
            self.exchange()
            if is_done():
                return True
            self.check_open()
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                return False
            writing = selectors.EVENT_WRITE if self.unsent else 0
            self._selector.modify(self.socket, selectors.EVENT_READ | writing)
            self._selector.select(left)

    def exchange(self) -> None:
        """Writes and reads what the socket allows now."""
        if self._closed_because is not None:
            return
        try:
            if self.unsent:
                del self.unsent[:self.socket.send(self.unsent, NO_SIGPIPE)]
        except OSError:
            pass  # it is full, or it is closed, and then reading finds the daemon's last words
        try:
            while data := self.socket.recv(1 << 18):
                self._unpacker.feed(data)
                for message in self._unpacker:
                    self._take(message)
        except BlockingIOError:
            return
        except OSError:
            pass
        last = self.events[-1] if self.events else None
        cause = f": {last.params['message']}" if last and last.name == "error" else ""
        # The socket stays open, and so readable, for an event loop to find the loss.
        self._closed_because, self.is_lost = f"the daemon closed the connection{cause}", True

    def _take(self, message: list[Any]) -> None:
        if message[0] == RESPONSE:
            self._handlers.pop(message[1])(message[2], message[3])
            return
        if message[1] == "voice.ended":
            self.endings[message[2][0]["handle"]] = message[2][0]
            if len(self.endings) > MOST_ENDINGS:
                self.endings.popitem(last=False)
        self.add_event(Event(message[1], message[2][0]))

    def add_event(self, event: Event) -> None:
        if len(self.events) < MOST_EVENTS:
            self.events.append(event)
        elif self.events[-1].name == "overflow":
            self.events[-1].params["lost"] += 1
        else:
            self.events.append(Event("overflow", {"lost": 1}))

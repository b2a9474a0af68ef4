"""The stock of handles that lets a frame make objects without waiting."""
from typing import Any

from ._errors import Error
from ._wire import Wire

OUTRUN_SECONDS = 1.0


class Leases:
    def __init__(self, wire: Wire, handles: list[int]) -> None:
        self._wire, self._handles, self._full = wire, handles, max(len(handles), 1)
        self._is_asking = self._asked_in_this_frame = False

    @property
    def is_spent(self) -> bool:
        return not self._handles

    def begin_frame(self) -> None:
        self._asked_in_this_frame = False

    def _note_answer(self, error: Any, result: Any) -> None:
        self._is_asking = False
        self._handles += [] if error else result["handles"]

    def take(self) -> int:
        """Raises `busy` when there is none, as behind a daemon that is stuck."""
        if len(self._handles) <= self._full // 2 and not self._is_asking:
            self._wire.request("handles.lease", {"count": self._full - len(self._handles)},
                               self._note_answer)
            self._is_asking = self._asked_in_this_frame = True
            self._wire.exchange()
        if not self._handles:
            # One frame of thousands of objects has outrun the daemon, which need not be stuck.
            patience = OUTRUN_SECONDS if self._asked_in_this_frame else 0
            self._asked_in_this_frame = False
            self._wire.wait_until(lambda: not self._is_asking, patience)
        if not self._handles:
            raise Error("busy", "the daemon has not leased any more handles")
        return self._handles.pop()

    def give_back(self, handle: int) -> None:
        self._handles.append(handle)

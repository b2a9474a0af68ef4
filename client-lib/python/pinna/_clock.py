"""Follows the mixer's time without waiting for it."""
import time
from typing import Any

from ._wire import Wire

REFRESH_SECONDS = 2.0  # a sound card's clock drifts from the system's


class MixerClock:
    def __init__(self, wire: Wire, hello: dict[str, Any]) -> None:
        self._wire = wire
        self._rate = 0 if hello["clock"] == "manual" else hello["rate"]
        self.note(hello)

    def note(self, result: dict[str, Any]) -> None:
        self._frames, self._told_at, self._is_asking = result["time"], time.monotonic(), False

    def _note_answer(self, error: Any, result: Any) -> None:
        if not error:
            self.note(result)

    def estimate(self) -> int:
        age = time.monotonic() - self._told_at
        if age > REFRESH_SECONDS and self._rate and not self._is_asking and self._wire.is_open:
            self._is_asking = True
            self._wire.request("sync", {}, self._note_answer)
        return int(self._frames + age * self._rate)

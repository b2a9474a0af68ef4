"""The result of a call that did not wait for it."""
from __future__ import annotations

from typing import Any, Callable, Optional

from ._errors import Error


def _once_answered(name: str) -> Callable[..., Any]:
    def method(reply: Reply, *arguments: Any) -> Any:
        for each in (reply, *arguments):
            if isinstance(each, Reply):
                each.wait()
        return getattr(dict, name)(reply, *arguments)
    return method


class Reply(dict[str, Any]):
    """A dict that the daemon's answer fills. Reading it earlier waits for the answer, and reading
    that of a refused call raises. The `handle` of a new object is there from the start."""

    def __init__(self, wait_until: Callable[[Callable[[], bool]], None]) -> None:
        super().__init__()
        self.ready = False  # reading will not wait
        self._wait_until = wait_until
        self._error: Optional[Error] = None

    def settle(self, error: Optional[Error], result: Optional[dict[str, Any]] = None) -> None:
        self.ready, self._error = True, error
        self.update(result or {})

    def wait(self) -> Reply:
        if not self.ready:
            self._wait_until(lambda: self.ready)
        if self._error:
            raise self._error
        return self

    def __missing__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return self[key]

    def __repr__(self) -> str:
        if not self.ready or self._error:
            return f"<Reply: {self._error or 'not answered yet'}>"
        return super().__repr__()

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)


for _name in ("__contains__ __eq__ __iter__ __len__ __ne__ __or__ copy get items keys pop values"
              ).split():
    setattr(Reply, _name, _once_answered(_name))

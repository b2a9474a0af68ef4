"""What the generated methods stand on."""
from typing import Any, Protocol

from ._values import UNSET


class Route(Protocol):
    def ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        """For a method that has a result."""

    def open(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        """For a method that takes a leased handle, and gives more than a handle."""

    def send(self, method: str, params: dict[str, Any]) -> None:
        """For a method that has no result."""

    def create(self, method: str, params: dict[str, Any]) -> int:
        """For a method that takes a leased handle, and gives only a handle."""


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if key != "self" and value is not UNSET}


class Caller:
    def __init__(self, route: Route) -> None:
        self._route = route

    def _ask(self, method: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return self._route.ask(method, _given(arguments))

    def _open(self, method: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return self._route.open(method, _given(arguments))

    def _send(self, method: str, arguments: dict[str, Any]) -> None:
        self._route.send(method, _given(arguments))

    def _create(self, method: str, arguments: dict[str, Any]) -> int:
        return self._route.create(method, _given(arguments))

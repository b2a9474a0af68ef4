"""How Python's values become the wire's."""
import os
import struct
from typing import Any, Iterable, Protocol, Union

UNSET: Any = object()  # None is sent as nil, which puts a key back to its default


class HasBytes(Protocol):
    def tobytes(self) -> bytes:
        """As array.array and numpy's arrays have."""


Buffer = Union[bytes, bytearray, HasBytes]
Path = Union[str, "os.PathLike[str]"]
Vector = Iterable[float]


def plain(value: Any) -> Any:
    """For msgpack: paths, numpy's arrays and numbers, and the vectors of game libraries."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "items"):
        return dict(value.items())
    return list(value)


def samples_to_bytes(pcm: Any, is_int16: bool = False) -> bytes:
    """Little-endian samples, from bytes that are that already, or from an array."""
    view = memoryview(pcm)
    if isinstance(view.obj, (bytes, bytearray)) or view.format == ("h" if is_int16 else "f"):
        return view.tobytes()
    if is_int16:
        raise TypeError(f"int16 pcm must hold 16-bit integers, not items of type {view.format!r}")
    if view.format != "d":
        raise TypeError(f"pcm must hold floats from -1 to 1, not items of type {view.format!r}; "
                        'for 16-bit integers, give format="int16"')
    doubles = memoryview(view.tobytes()).cast("d")
    return struct.pack(f"<{len(doubles)}f", *doubles)

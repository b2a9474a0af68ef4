"""Sends a sound that is too large for one message: its bytes go in pieces, as an upload."""
import os
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Optional

from ._errors import Error
from ._leases import Leases
from ._values import Path
from ._wire import Wire

OVERHEAD = 1024  # more than a message's header and the other keys of a load
LARGEST_PIECE = 1 << 20  # so that other clients get their turns in between


def read_range(path: Path, offset: int, length: Optional[int]) -> bytes:
    """As the daemon would read a part of a file of its own."""
    with open(path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        end = size if length is None else offset + length
        if not (0 <= offset < end <= size or offset == end == size == 0):
            raise Error("invalid", f"{os.fspath(path)}: the range from byte_offset {offset} to "
                                   f"{end} is empty or outside the file, which has {size} bytes")
        file.seek(offset)
        return file.read(end - offset)


def oversized_key(wire: Wire, method: str, params: dict[str, Any]) -> Optional[str]:
    """The key whose bytes must go in an upload. A call that is wrong in itself is left as it is."""
    keys = [key for key in ("data", "pcm") if params.get(key) is not None]
    if method != "sound.load" or len(keys) != 1:
        return None
    is_pcm = params.get("rate") is not None or params.get("channels") is not None
    fits = len(params[keys[0]]) + OVERHEAD <= wire.message_bytes
    return keys[0] if not fits and is_pcm == (keys[0] == "pcm") else None


def _ignore(error: Any, result: Any) -> None:
    """For answers that tell no more than those of the opening and of the load."""


@contextmanager
def upload(wire: Wire, leases: Leases, data: bytes,
           on_refusal: Callable[[Any], None]) -> Iterator[int]:
    """Gives a full upload, for the load that is queued inside it."""
    wire.check_open()
    handle, piece = leases.take(), min(wire.message_bytes - OVERHEAD, LARGEST_PIECE)
    wire.request("upload.open", {"handle": handle, "bytes": len(data)},
                 lambda error, _: on_refusal(error) if error else None)
    for start in range(0, len(data), piece):
        wire.request("upload.write", {"handle": handle, "data": data[start:start + piece]}, _ignore)
    try:
        yield handle
    finally:  # in case the load is refused before it takes the upload
        if wire.is_open:
            wire.request("upload.free", {"handle": handle}, _ignore)

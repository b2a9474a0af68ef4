"""What finding and starting a daemon needs of Linux. _windows.py has the same names."""
import os
import socket
import struct
import sys
from typing import Any, Optional

from ._errors import Disconnected, Error

assert sys.platform != "win32"  # type checkers on Windows stop here

PROGRAM = "pinnad"
LOG_FLAGS = os.O_NOFOLLOW | os.O_NONBLOCK
DETACHED: dict[str, Any] = {"start_new_session": True}  # for Popen


def user_address() -> str:
    if runtime := os.environ.get("XDG_RUNTIME_DIR"):
        return f"{runtime}/pinna/socket"
    return f"{os.environ.get('TMPDIR') or '/tmp'}/pinna-{os.geteuid()}/socket"


def is_this_users(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid()


def open_local(path: str, timeout: Optional[float]) -> Optional[socket.socket]:
    """None when nothing listens there."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(timeout)
    try:
        connection.connect(path)
    except OSError as error:
        connection.close()
        if isinstance(error, (FileNotFoundError, ConnectionRefusedError)):
            return None
        raise Disconnected(f"cannot connect to {path}: {error}") from error
    _, user, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED,
                                                            struct.calcsize("iII")))
    if user not in (0, os.geteuid()):
        connection.close()
        raise Error("denied", f"{path} is served by another user")
    return connection

"""What finding and starting a daemon needs of Windows, where a local address is a named pipe."""
import _winapi
import ctypes
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from ctypes import byref, c_ulong, c_void_p
from typing import Any, Optional

from ._errors import Disconnected, Error

assert sys.platform == "win32"  # type checkers on other systems stop here

KERNEL = ctypes.WinDLL("kernel32")
PROGRAM = "pinnad.exe"
LOG_FLAGS = os.O_BINARY
DETACHED: dict[str, Any] = {"creationflags": subprocess.DETACHED_PROCESS}  # for Popen
PIPES = "\\\\.\\pipe\\"
CHUNK_BYTES = 1 << 18
SERVER_MAY_NOT_IMPERSONATE = 0x100000


def user_address() -> str:
    return f"{os.environ.get('LOCALAPPDATA') or tempfile.gettempdir()}/pinna/socket"


def is_this_users(status: os.stat_result) -> bool:
    """Python knows no owner here, and the user's own folders are closed to others."""
    return True


def _is_owned_by_this_user(pipe: int) -> bool:
    kernel_object, owner_information, token_user, this_process_token = 6, 1, 1, -4
    security = ctypes.WinDLL("advapi32")
    owner, description, user = c_void_p(), c_void_p(), (c_void_p * 16)()
    is_owned = (not security.GetSecurityInfo(c_void_p(pipe), kernel_object, owner_information,
                                             byref(owner), None, None, None, byref(description))
                and security.GetTokenInformation(c_void_p(this_process_token), token_user, user,
                                                 ctypes.sizeof(user), byref(c_ulong()))
                and security.EqualSid(owner, c_void_p(user[0])))
    KERNEL.LocalFree(description)
    return bool(is_owned)


class _Pipe(socket.socket):
    """A pipe that passes for a socket, since select() takes nothing else. Writes go straight to the
    pipe, and a thread copies what it reads into a socket pair."""

    def __init__(self, pipe: int) -> None:
        near, self._far = socket.socketpair()
        super().__init__(fileno=near.detach())
        self._far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._pipe: Optional[int] = pipe
        self._writing: Any = None
        self._closing = KERNEL.CreateEventW(None, 1, 0, None)
        self._reader = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self._reader.start()

    def _read(self, pipe: int) -> None:
        with self._far, suppress(OSError):
            while True:
                reading, _ = _winapi.ReadFile(pipe, CHUNK_BYTES, overlapped=True)
                if _winapi.WaitForMultipleObjects([self._closing, reading.event], False,
                                                  _winapi.INFINITE) == _winapi.WAIT_OBJECT_0:
                    reading.cancel()
                    reading.GetOverlappedResult(True)
                    return
                reading.GetOverlappedResult(True)
                self._far.sendall(reading.getbuffer() or b"")

    def _has_room(self, milliseconds: int) -> bool:
        if self._writing:
            if _winapi.WaitForSingleObject(self._writing.event, milliseconds):
                return False
            self._writing.GetOverlappedResult(False)
            self._writing = None
        return True

    def send(self, data: Any, flags: int = 0, /) -> int:
        """To select() there is always room, so a full pipe waits a moment, lest the caller spin."""
        if self._pipe is None or not self._has_room(1):
            raise BlockingIOError
        sent = 0
        while sent < len(data) and self._has_room(0):
            chunk = bytes(data[sent:sent + CHUNK_BYTES])
            self._writing, _ = _winapi.WriteFile(self._pipe, chunk, overlapped=True)
            sent += len(chunk)
        return sent

    def close(self) -> None:
        super().close()
        if self._pipe is not None:
            KERNEL.SetEvent(c_void_p(self._closing))
            self._reader.join()
            self._writing = None  # which cancels it
            _winapi.CloseHandle(self._closing)
            _winapi.CloseHandle(self._pipe)
            self._pipe = None


def _pipe_name(path: str) -> str:
    whole = os.path.abspath(path)
    return whole if whole.lower().startswith(PIPES) else PIPES + "pinna-" + whole.replace("\\", "|")


def open_local(path: str, timeout: Optional[float]) -> Optional[socket.socket]:
    """None when nothing listens there."""
    began = time.monotonic()
    while True:
        try:
            pipe = _winapi.CreateFile(
                _pipe_name(path), _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 0, _winapi.NULL,
                _winapi.OPEN_EXISTING, _winapi.FILE_FLAG_OVERLAPPED | SERVER_MAY_NOT_IMPERSONATE,
                _winapi.NULL)
            break
        except FileNotFoundError:
            return None
        except OSError as error:
            is_late = timeout is not None and time.monotonic() - began > timeout
            if is_late or error.winerror != _winapi.ERROR_PIPE_BUSY:
                raise Disconnected(f"cannot connect to {path}: {error}") from error
            time.sleep(0.002)
    if not _is_owned_by_this_user(pipe):
        _winapi.CloseHandle(pipe)
        raise Error("denied", f"{path} is served by another user")
    return _Pipe(pipe)

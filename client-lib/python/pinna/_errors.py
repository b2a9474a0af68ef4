class Error(Exception):
    """A call failed. `code` is one of the protocol's, or "disconnected", "timed_out" or "busy"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Disconnected(Error):
    """There is no daemon. Every handle is stale: once connected again, load the sounds again."""

    def __init__(self, message: str) -> None:
        super().__init__("disconnected", message)


class TimedOut(Error):
    """No answer came in time. The call may still take effect, and the client is still usable."""

    def __init__(self, message: str) -> None:
        super().__init__("timed_out", message)

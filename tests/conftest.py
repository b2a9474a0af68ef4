from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("support")

from support.audio import EACH_RATE  # noqa: E402
from support.daemon import SANITIZED, Daemon  # noqa: E402
from support.programs import Sandbox  # noqa: E402


@pytest.fixture
def start():
    """Starts daemons, with the arguments of Daemon, and checks that each exits cleanly."""
    with ExitStack() as stack:
        def start_one(*flags, **options):
            daemon = Daemon(*flags, **options)
            stack.callback(daemon.stop)
            return daemon
        yield start_one


@pytest.fixture
def daemon(start):
    """Under the manual clock, with no limiter."""
    return start()


@pytest.fixture
def client(daemon):
    """In a private scene, with events."""
    return daemon.connect()


@pytest.fixture(params=EACH_RATE)
def at_each_rate(request, start):
    """A client and its daemon's rate."""
    return start("--rate", str(request.param)).connect(), request.param


@pytest.fixture
def sandbox():
    made = Sandbox()
    yield made
    made.close()


def pytest_runtest_setup(item):
    if SANITIZED and (item.get_closest_marker("sweep") or item.get_closest_marker("unsanitized")):
        pytest.skip("for the build without sanitizers")

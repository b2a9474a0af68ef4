from contextlib import ExitStack

import pytest

from support.openal import PINNA, SOFT, Loopback, Player


@pytest.fixture
def opened(sandbox, monkeypatch):
    """Opens devices whose daemons are the sandbox's, and closes them."""
    settings = sandbox.folder / "alsoft.conf"  # Debian's own turn on filters that colour the sound
    settings.write_text("[general]\ndrivers=null\n[decoder]\nnfc=false\n")
    with ExitStack() as stack:
        def open_one(kind, path=PINNA, **options):
            monkeypatch.delenv("PINNA_SERVER", raising=False)
            for name, value in {**sandbox.env, "ALSOFT_CONF": str(settings)}.items():
                monkeypatch.setenv(name, value)
            player = kind(path, **options)
            stack.callback(player.close)
            return player
        yield open_one


@pytest.fixture
def al(opened):
    return opened(Loopback)


@pytest.fixture
def soft(opened):
    return opened(Loopback, SOFT)


@pytest.fixture
def live(opened):
    """On a shared daemon that keeps real time."""
    return opened(Player)

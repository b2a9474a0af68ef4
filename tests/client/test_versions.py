"""Games that bring different versions of Pinna."""
import re
import sys

import pytest

from support.bundles import VERSION
from support.client import Client, eventually
from support.daemon import PINNAD, ROOT
from support.programs import Game

pytestmark = pytest.mark.unsanitized

PYTHON_VISITOR = f"""import sys
sys.path.insert(0, {str(ROOT / "client-lib/python")!r})
import pinna
input("ready\\n")
with pinna.connect():
    input("connected\\n")"""


def daemon_of_version(folder, version):
    """The real one, which gives another number."""
    program = folder / f"pinnad-{version}"
    program.write_bytes(PINNAD.read_bytes().replace(f"{VERSION}\0".encode(),
                                                    f"{version}\0".encode()))
    program.chmod(0o700)
    return program


def share(sandbox, version):
    """Another game's daemon at the usual address, and a client of it."""
    sandbox.spawn(daemon_of_version(sandbox.folder, version), "--clock", "null").stdout.readline()
    client = sandbox.connect()
    assert client.info["version"] == version
    return client


@pytest.fixture(params=["C", "Python"])
def visitor(request, sandbox):
    def start():
        game = sandbox.game("visit") if request.param == "C" else Game(
            sandbox.spawn(sys.executable, "-B", "-c", PYTHON_VISITOR))
        game.wait("ready")
        game.resume()
        return game
    return start


def test_an_older_daemon_is_left_to_its_own_games(sandbox, visitor):
    older, games = share(sandbox, "0.1.9"), [visitor(), visitor()]
    for game in games:
        game.wait("connected")
    own = Client(f"{sandbox.socket}-{VERSION}").hello()
    assert own.info["version"] == VERSION and own.call("stats")["clients"] == 3
    eventually(lambda: older.call("stats")["clients"] == 1)
    for game in games:
        game.finish()


def test_a_newer_daemon_is_shared(sandbox, visitor):
    newer, game = share(sandbox, "9.0.0"), visitor()
    game.wait("connected")
    assert newer.call("stats")["clients"] == 2 and not sandbox.daemons()
    game.finish()


def test_with_only_an_older_program_to_start_the_error_names_both_versions(sandbox, visitor):
    share(sandbox, "0.1.9")
    launcher = sandbox.folder / "noted-pinnad"
    launcher.write_text(launcher.read_text().replace(str(PINNAD), f"{sandbox.folder}/pinnad-0.1.9"))
    assert f"version 0.1.9, older than this library's {VERSION}" in visitor().process.stderr.read()


def test_the_python_package_has_the_projects_version():
    for file, key in ("pyproject.toml", "version"), ("pinna/_daemon.py", "VERSION"):
        text = (ROOT / "client-lib/python" / file).read_text()
        assert re.search(rf'^{key} = "(.*)"', text, re.M)[1] == VERSION

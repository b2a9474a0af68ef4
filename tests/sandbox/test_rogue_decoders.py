"""A decoder process that a file has taken over harms nothing but that file's sound: see rogue.c."""
import time

import numpy as np
import pytest

from support.audio import RATE
from support.client import eventually
from support.daemon import BUILD, is_running
from support.ears import KEMAR
from support.neighbour import Neighbour
from support.sound_files import heard, load, music, wav, write

pytestmark = pytest.mark.unsanitized

ROGUE = {"LD_PRELOAD": str(BUILD / "tests/sandbox/librogue.so"), "PINNA_TOKEN": "secret"}
SHORT, LONG = music(0.1), music(3)


@pytest.fixture
def rogue(tmp_path):
    return lambda trick, samples=SHORT: str(write(tmp_path / f"rogue-{trick}", wav(samples)))


def assert_loads(client, folder):
    sound = load(client, write(folder / "good.wav", wav(SHORT)))["handle"]
    assert np.array_equal(heard(client, sound, len(SHORT)), SHORT)


def test_it_can_open_nothing_and_its_memory_is_capped(start, rogue):
    client = start(env=ROGUE, config={"limits": {"decoder_bytes": 2**29}}).connect()
    assert client.refusal("sound.load", path=rogue("escape")).message.endswith("by:")
    client = start(env=ROGUE, config={"limits": {"decoder_bytes": 2**31}}).connect()
    assert client.refusal("sound.load", path=rogue("escape")).message.endswith("by: memory")


@pytest.mark.parametrize("trick, cause", [
    ("crash", "crashed"), ("crash-late", "crashed"),
    ("hang", "decoder_seconds"), ("hang-late", "decoder_seconds")])
def test_a_crash_or_a_hang_fails_that_one_load(start, rogue, tmp_path, trick, cause):
    client = start(env=ROGUE, config={"limits": {"decoder_seconds": 0.6}}).connect()
    path = rogue(trick, LONG)
    error = client.refusal("sound.load", path=path)
    assert error.code == "bad_file" and path in error.message and cause in error.message
    assert_loads(client, tmp_path)


def test_no_answer_is_believed(start, rogue, tmp_path):
    daemon = start(env=ROGUE)
    client = daemon.connect()
    for trick in ("channels", "rate", "frames", "loop", "speakers", "index", "code"):
        error = client.refusal("sound.load", path=rogue(trick), stream=trick == "index")
        assert error.code == "bad_file" and "impossible" in error.message, trick
    assert client.refusal("sound.load", path=rogue("text")).code == "bad_file"
    assert all(line.startswith("pinnad: ") for line in daemon.log.splitlines())
    for path, stream in ((rogue("nan"), False), (rogue("nan-late", LONG), False),
                         (rogue("nan-late", LONG), True)):
        assert not heard(client, load(client, path, stream=stream)["handle"], 4096).any()
    assert_loads(client, tmp_path)


@pytest.mark.parametrize("trick", ["nan", "lead"])
def test_an_hrtf_set_is_checked(start, tmp_path, trick):
    path = tmp_path / f"rogue-{trick}"
    path.symlink_to(KEMAR)
    error = start(env=ROGUE).connect().refusal("scene.set", spatial="hrtf", hrtf=str(path))
    assert error.code == "bad_file" and "impossible" in error.message


@pytest.mark.parametrize("trick", ["slow-late", "hang-late", "crash-late"])
def test_a_stream_that_stalls_delays_only_its_own_voices(start, rogue, tmp_path, trick):
    daemon = start(env=ROGUE, clock="null")
    neighbour = Neighbour(daemon, tmp_path / "heard.wav", streamed=True)
    for client in (daemon.connect(), neighbour.client):
        client.play(load(client, rogue(trick, 0 * LONG), stream=True)["handle"])
    neighbour.wait(2.3)  # longer than its buffer
    neighbour.check_unharmed()
    if trick == "crash-late":
        assert [end["reason"] for end in neighbour.client.take_events("voice.ended")] == ["failed"]


def test_a_hung_process_ends_with_its_load_or_with_the_daemon(start, rogue):
    daemon = start(env=ROGUE, clock="null")

    def hang(client):
        spare = eventually(lambda: daemon.children)[0]
        client.send("sound.load", path=rogue("hang"))
        eventually(lambda: len(daemon.children) == 2)
        time.sleep(0.05)
        return spare
    leaver = daemon.connect()
    hung = hang(leaver)
    leaver.close()
    eventually(lambda: not is_running(hung), seconds=5)
    hang(daemon.connect())
    children = daemon.children
    daemon.kill()
    eventually(lambda: not any(map(is_running, children)), seconds=5)


def test_clients_never_share_a_process(start, rogue, tmp_path):
    daemon = start(env=ROGUE)
    first, second = daemon.connect(), daemon.connect()
    for client in (first, second):
        client.play(load(client, rogue("", LONG), stream=True)["handle"])
    first.skip(RATE // 10)
    assert sum(map(len, map(daemon.files_of, daemon.children))) == 2
    assert max(map(len, map(daemon.files_of, daemon.children))) == 1

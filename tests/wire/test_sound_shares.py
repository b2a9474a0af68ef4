"""Whatever other clients have taken, a newcomer can connect, load and play."""
import resource

import numpy as np
import pytest

from support.audio import RATE
from support.client import Refused
from support.sound_files import heard, load, music, wav, write

MIB = 2**20
SAMPLES = music(0.1)


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "a.wav", wav(SAMPLES))


def take_all(client, **params):
    """Gives how many loads there were room for, and the refusal."""
    for count in range(10_000):
        try:
            client.call("sound.load", **params)
        except Refused as error:
            assert error.code == "limit"
            return count, error.message


def assert_newcomer_plays(daemon, path, stream):
    client = daemon.connect()
    sound = load(client, path, stream=stream)["handle"]
    assert np.array_equal(heard(client, sound, len(SAMPLES)), SAMPLES)


def test_memory(start, path):
    daemon = start(config={"limits": {"sound_bytes": 64 * MIB}})
    for _ in range(24):
        hog = daemon.connect()
        for frames in (MIB // 4, MIB // 64, MIB // 1024):
            message = take_all(hog, pcm=bytes(4 * frames), rate=RATE, channels=1)[1]
        assert "sound_bytes" in message
    assert hog.call("stats")["sound_bytes"] > 48 * MIB
    assert_newcomer_plays(daemon, path, stream=False)


def test_streams(start, path):
    daemon = start(config={"limits": {"streams": 40}})
    counts = [take_all(daemon.connect(), path=str(path), stream=True)[0] for _ in range(4)]
    assert counts[0] == 30 and min(counts) > 0
    assert_newcomer_plays(daemon, path, stream=True)


@pytest.mark.parametrize("origin", ["path", "data"])
def test_descriptors(daemon, path, origin):
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (128, 128))
    params = {"path": str(path)} if origin == "path" else {"data": path.read_bytes()}
    for _ in range(3):
        assert "descriptors" in take_all(daemon.connect(), stream=True, **params)[1]
    assert_newcomer_plays(daemon, path, stream=True)

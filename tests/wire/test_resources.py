"""Many clients, many rounds, and running out of descriptors or memory."""
import resource
import time

import numpy as np
import pytest

from support.audio import BLOCK, constant
from support.client import Refused, eventually
from support.daemon import SANITIZED, open_files

MIB = 2**20


def descriptors_at_rest(daemon):
    """Their number once the spare decoder has started: starting it takes two more for a moment."""
    def count():
        if len(daemon.children) != 1:
            return None
        links = open_files(daemon.process.pid)
        return None if any("/memfd:pinna" in link for link in links) else len(links)
    return eventually(count)


def data_bytes(daemon):
    with open(f"/proc/{daemon.process.pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if "VmData" in line)


def test_200_clients_play_at_once(daemon):
    clients = [daemon.connect() for _ in range(200)]
    for client in clients:
        client.play(client.load(constant(0.01, level=1 / 256)), pan=-1, loop=True)
    assert clients[0].call("stats")["clients"] == 200
    assert np.allclose(clients[0].render(BLOCK), [200 / 256, 0], atol=1e-5)


@pytest.mark.parametrize("rounds", [200, pytest.param(10_000, marks=pytest.mark.sweep)])
def test_rounds_of_connect_load_play_and_leave_leak_nothing(start, tmp_path, rounds):
    daemon = start(clock="null")
    watcher = daemon.connect()
    path = str(tmp_path / "tone.wav")
    watcher.call("sound.save", handle=watcher.load(constant(0.01)), path=path)

    def run(count):
        for _ in range(count):
            client = daemon.connect()
            client.play(client.call("sound.load", path=path)["handle"], loop=True)
            daemon.clients.pop().close()
        eventually(lambda: watcher.call("stats").items()
                   >= {"clients": 1, "voices": 0, "sounds": 1}.items())
        time.sleep(0.1)  # a decoder that was used is replaced after 50 ms
        return descriptors_at_rest(daemon), daemon.resident_bytes

    open_before, bytes_before = run(rounds // 10)
    open_after, bytes_after = run(rounds)
    assert open_after == open_before
    assert SANITIZED or bytes_after < bytes_before + 8 * MIB


@pytest.mark.unsanitized
def test_out_of_descriptors_it_refuses_and_lives(daemon, client, tmp_path):
    path = str(tmp_path / "tone.wav")
    client.call("sound.save", handle=client.load(constant(0.01)), path=path)
    at_rest = descriptors_at_rest(daemon)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (at_rest + 2,) * 2)
    crowd = [daemon.open() for _ in range(6)]
    assert "descriptors" in crowd[-1].wait_event("error")["message"]
    assert client.refusal("sound.load", path=path).code == "limit"
    for each in crowd:
        each.close()
    eventually(lambda: len(open_files(daemon.process.pid)) == at_rest)
    assert daemon.connect().call("sound.load", path=path)["frames"] == 480


@pytest.mark.unsanitized
def test_out_of_memory_it_refuses_and_lives(daemon, client):
    client.play(client.load(constant()), pan=-1, loop=True)
    client.render(BLOCK)
    limit = data_bytes(daemon) + 48 * MIB
    resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (limit, limit))
    greedy = daemon.connect(events=False)
    sound = greedy.load(constant(0.01))
    greedy.call("scene.set", max_voices=2**16)
    for method, params in [("sound.load", {"tone": 100, "seconds": 30}),
                           ("sound.load", {"tone": 100, "seconds": 0.5}),
                           ("voice.play", {"sound": sound, "volume": 0, "loop": True})]:
        with pytest.raises((Refused, ConnectionError)) as caught:
            while True:
                greedy.call(method, **params)
        assert isinstance(caught.value, ConnectionError) or caught.value.code == "limit"
    greedy.close()
    # Until its memory is back, anyone's call may be refused.
    eventually(lambda: data_bytes(daemon) < limit - 16 * MIB)
    eventually(lambda: client.call("stats")["clients"] == 1)
    assert np.allclose(client.render(4 * BLOCK), [0.5, 0], atol=1e-6)

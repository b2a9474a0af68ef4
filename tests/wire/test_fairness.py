"""The daemon is shared out, so that a newcomer can connect, load and play beside a greedy game."""
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.audio import constant
from support.client import Refused, eventually, pack
from support.daemon import PINNACTL
from support.sound_files import music, wav, write

MIB = 2**20


def as_another_game(daemon, *arguments):
    return subprocess.run([PINNACTL, *arguments], env=daemon.env, capture_output=True, text=True)


def peak_bytes(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def crowd(client, count, **params):
    play = ["voice.play", {"sound": client.load(constant(0.001)), "loop": True, **params}]
    client.call("scene.set", max_voices=count)
    client.call("batch", calls=[play] * count)


def take_all(make):
    with pytest.raises(Refused) as caught:
        for taken in range(1000):
            make(taken)
    assert caught.value.code == "limit"
    return taken


def test_stats_gives_each_scenes_cost(daemon):
    light, heavy, waiting = (daemon.connect(events=False) for _ in range(3))
    crowd(light, 2)
    crowd(heavy, 1000, pitch=1.1)
    crowd(waiting, 4000, delay=1000)

    def is_ranked():
        light.skip(48000)
        costs = {cost["name"]: cost for cost in light.call("stats")["scene_costs"]}
        loads = [costs[client.info["scene"]]["load"] for client in (light, heavy, waiting)]
        return loads[1] > 10 * max(loads[0], loads[2])
    eventually(is_ranked)
    stats = heavy.call("stats")
    assert stats["scene_costs"][0] == {
        "name": heavy.info["scene"], "load": stats["scene_load"], "audible": 1000, "shed": 0,
        "shed_buses": 0, "suspended": False}
    assert 0 < sum(cost["load"] for cost in stats["scene_costs"]) <= stats["load"] * 1.001


@pytest.mark.parametrize("seed", range(4))
def test_a_sleeping_voice_starts_on_its_frame(client, seed):
    """Its delay stands still in a pause, and whatever else wakes it changes nothing."""
    random = np.random.default_rng(seed)
    at, delay, pause = (int(n) for n in random.integers(3000, 9000, 3))
    sound = client.load(constant(0.01))
    voice = client.play(sound, at=at, delay=delay / 48000)
    client.play(sound, after=voice, delay=0.1)
    client.call("voice.set", handle=voice, paused=True, at=at + 1000)
    client.call("voice.set", handle=voice, paused=False, at=at + 1000 + pause)
    heard = []
    for frames in random.integers(1, 4000, 24):
        heard.append(client.render(frames)[:, 0])
        client.notify("voice.set", handle=voice, priority=1)
    sounds = np.concatenate(heard) != 0
    start = at + delay + pause
    assert list(np.flatnonzero(sounds[1:] & ~sounds[:-1]) + 1) == [start, start + 480 + 4800]


def test_the_scene_with_the_most_voices_gives_way_until_both_have_as_many(start):
    daemon = start(config={"limits": {"voices": 20}})
    greedy, newcomer = daemon.connect(), daemon.connect()
    sound = greedy.load(constant(0.001))
    assert take_all(lambda n: greedy.play(sound, loop=True, priority=-n)) == 20
    greedy.skip(256)
    own = newcomer.load(constant(0.001))
    assert take_all(lambda n: newcomer.play(own, loop=True)) == 10
    greedy.skip(512)
    left = greedy.call("voice.list")["voices"]
    assert [voice["priority"] for voice in left] == [-n for n in range(10)]
    assert {end["reason"] for end in greedy.take_events("voice.ended")} == {"stolen"}
    assert greedy.refusal("voice.play", sound=sound).code == "limit"


def test_the_game_with_every_connection_loses_its_newest(start):
    daemon = start(config={"limits": {"clients": 4}})
    assert take_all(lambda n: daemon.connect()) == 4
    assert as_another_game(daemon, "scenes").returncode == 0
    assert "clients" in daemon.clients[3].wait_event("error")["message"]
    assert all(client.call("sync") for client in daemon.clients[:3])


def test_the_last_named_scenes_are_for_other_games(start):
    daemon = start(config={"limits": {"scenes": 16}})
    assert take_all(lambda n: daemon.connect(scene=f"s{n}")) == 15
    daemon.connect(scene="s0")
    assert as_another_game(daemon, "--scene", "mine", "call", "sync").returncode == 0
    assert "mine" in [scene["name"] for scene in daemon.clients[0].call("scene.list")["scenes"]]


def test_the_last_recordings_are_for_other_clients(start):
    daemon = start(config={"limits": {"recordings": 8}})
    greedy = daemon.connect()
    assert take_all(lambda n: greedy.call("record.start", max_seconds=1)) == 7
    daemon.connect().call("record.start", max_seconds=1)


@pytest.mark.unsanitized
def test_calls_that_waited_do_not_all_answer_a_client_that_does_not_read(daemon, client):
    crowd(client, 1000)
    handle = client.call("handles.lease", count=1)["handles"][0]
    listing = [0, 0, "batch", [{"calls": [["sound.get", {"handle": handle}], ["voice.list", {}]]}]]
    load = [2, "sound.load", [{"handle": handle, "tone": 440, "seconds": 60}]]
    client.socket.sendall(pack(load) + pack(listing) * 500)
    client.receive()
    daemon.connect().call("sync")
    assert peak_bytes(daemon) < 100 * MIB


@pytest.mark.unsanitized
@pytest.mark.parametrize("message", [
    [2, "batch", [{"calls": [["voice.list", {}]] * 300}]],
    [0, 0, "batch", [{"calls": [["voice.list", {}]] * 300}]],
    [2, "contacts", [{"points": [None] * 2 * MIB}]],
], ids=["unanswered listings", "listings", "a list of junk"])
def test_a_message_takes_memory_in_proportion(daemon, client, message):
    crowd(client, 1000)
    client.socket.sendall(pack(message))
    client.call("sync")
    assert peak_bytes(daemon) < 100 * MIB


@pytest.mark.parametrize("greed", ["streams", "connections", "silent connections"])
def test_a_game_cannot_take_every_descriptor(start, tmp_path, greed):
    daemon = start(clock="null")
    path = str(write(tmp_path / "a.wav", wav(music(0.01))))
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (128, 128))
    if greed == "silent connections":
        for _ in range(200):
            daemon.open()
    else:
        assert take_all(lambda n: daemon.connect()) == 128 // 5
    for hog in daemon.clients[:128 // 5] if greed == "streams" else []:
        assert take_all(lambda n: hog.call("sound.load", path=path, stream=True)) > 0
    done = as_another_game(daemon, "play", "--stream", path)
    assert done.returncode == 0, done.stderr

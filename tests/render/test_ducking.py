"""Ducking under several buses, with a hold, and by another program."""
import json
import subprocess

import numpy as np
import pytest

from support.audio import BLOCK, RATE, constant, largest_step, rms, sine
from support.client import eventually
from support.daemon import PINNACTL

QUICK = {"volume": 0.2, "attack": 0.02, "release": 0.1}


def play_music(client, level=1):
    """On the left, where the output is then its gain."""
    return client.play(client.load(constant(0.1, level)), bus="music", pan=-1, loop=True)


def speak(client, seconds=0.1, bus="dialogue", **params):
    return client.play(client.load(sine(200, seconds)), bus=bus, pan=1, **params)


def gains(client, *times):
    music = client.render(max(times) * RATE + 1)[:, 0]
    assert largest_step(music) < 1e-3
    return pytest.approx([music[round(seconds * RATE)] for seconds in times], abs=0.05)


def test_a_bus_ducks_under_any_of_a_list_until_that_bus_is_freed(client):
    client.call("bus.create", name="radio")
    client.call("bus.set", name="music", duck={"by": ["radio", "dialogue", "radio"], **QUICK})
    play_music(client)
    for bus, gain in ("radio", 0.2), ("dialogue", 0.2), ("effects", 1):
        speak(client, bus=bus)
        assert gains(client, 0.08, 0.25) == [gain, 1]
    speak(client, bus="radio", loop=True)
    client.call("bus.set", name="music", duck={"hold": 0})
    client.call("batch", at=2 * RATE, calls=[["bus.set", {"name": "music", "duck": QUICK}]])
    client.skip(4 * BLOCK)
    client.call("bus.free", name="radio")
    assert gains(client, 0.2, 1.5) == [1, 1]
    assert client.call("bus.get", name="music")["duck"]["by"] == ["dialogue"]
    speak(client)
    assert gains(client, 0.08) == [0.2]


def test_a_hold_bridges_the_gaps_between_words(client):
    duck = {"by": ["effects", "dialogue"], "hold": 0.4, **QUICK}
    bank = {"version": 2, "buses": {"music": {"duck": duck}}}
    client.call("bank.load", data=json.dumps(bank).encode())
    voice = play_music(client)
    assert gains(client, 0.05) == [1]
    speak(client)
    speak(client, bus="effects", delay=0.4)
    assert gains(client, 0.05, 0.39, 0.89, 0.95, 1.01) == [0.2, 0.2, 0.2, 0.6, 1]
    speak(client)
    client.skip(0.3 * RATE)
    assert 'by bus "effects" or "dialogue"' in client.call("voice.explain", handle=voice)["text"]


@pytest.mark.parametrize("by, code, cause", [
    (["dialogue", "nobody"], "not_found", '"nobody"'), (["dialogue", "music"], "invalid", "itself"),
    (["dialogue"] * 17, "invalid", "at most 16"), ([1], "invalid", "duck.by[0]"),
    (1, "invalid", "a string or an array")])
def test_a_bad_list_changes_nothing(client, by, code, cause):
    client.call("bus.set", name="music", duck={"by": "effects"})
    error = client.refusal("bus.set", name="music", duck={"by": by}, duck_scenes={})
    assert error.code == code and cause in error.message
    bus = client.call("bus.get", name="music")
    assert (bus["duck"]["by"], bus["duck_scenes"]) == ("effects", None)


def test_pinnactl_takes_a_name_or_a_list(daemon):
    client = daemon.connect(scene="game")
    client.call("bus.create", name="007")
    for given, wanted in ("007", "007"), ("007,effects", ["007", "effects"]), ("[]", []):
        subprocess.run([PINNACTL, "--scene", "game", "call", "bus.set", "name=music",
                        f"duck.by={given}"], env=daemon.env, check=True)
        assert client.call("bus.get", name="music")["duck"]["by"] == wanted


def test_a_program_ducks_every_scene_but_its_own(daemon):
    game, chat, other = daemon.connect(), daemon.connect(name="chat"), daemon.connect()
    voice = play_music(game, 0.5)
    play_music(other, 0.5)
    chat.call("bus.set", name="dialogue", duck_scenes=QUICK)
    chat.call("bus.set", name="dialogue", duck_scenes={"hold": 0.3})
    assert chat.call("bus.get", name="dialogue")["duck_scenes"] == {**QUICK, "hold": 0.3}
    assert gains(game, 0.05) == [1]
    speak(chat)
    assert gains(game, 0.015, 0.03, 0.39, 0.455, 0.52) == [0.6, 0.2, 0.2, 0.6, 1]

    speak(chat, loop=True)
    assert rms(game.render(0.2 * RATE)[4800:9600]) == pytest.approx([0.2, 0.5 / 2**0.5], abs=1e-3)
    assert [each.call("stats")["scene_ducked"] for each in (game, chat)] == pytest.approx([0.2, 1])
    explained = game.call("voice.explain", handle=voice)
    assert explained["stages"][-1] == {"name": "duck_scenes", "db": pytest.approx(-13.98, abs=0.01)}
    assert 'bus "dialogue" of another program, "chat"' in explained["text"]
    play_music(daemon.connect())
    assert game.render(BLOCK)[:, 0] == pytest.approx(0.4)  # a newcomer starts ducked


@pytest.mark.parametrize("end", ["close", "nil", "bus.free", "scene.free"])
def test_scenes_come_back_when_it_ends(daemon, end):
    game, chat, setter = daemon.connect(), *(daemon.connect(scene="chat") for _ in range(2))
    play_music(game)
    game.skip(BLOCK)
    setter.call("bus.create", name="radio", duck_scenes=QUICK)
    speak(chat, bus="radio", loop=True)
    assert gains(game, 0.1) == [0.2]
    if end == "close":
        setter.close()
        eventually(lambda: game.call("stats")["clients"] == 2)
    elif end == "nil":
        chat.call("bus.set", name="radio", duck_scenes=None)
    else:
        chat.call(end, **{"name": "radio"} if end == "bus.free" else {})
    assert gains(game, 0, 0.2) == [0.2, 1]


def test_each_scene_follows_the_deepest_of_the_others(daemon):
    clients = [daemon.connect() for _ in range(3)]
    for client, volume in zip(clients, (0.5, 0.1, 0.3)):
        for bus, extra in ("dialogue", 0), ("effects", 0.05):
            client.call("bus.set", name=bus, duck_scenes={"volume": volume + extra})
            speak(client, bus=bus, loop=True)
    client.skip(0.1 * RATE)
    gains = [each.call("stats")["scene_ducked"] for each in clients]
    assert gains == pytest.approx([0.1, 0.3, 0.1])


def test_a_loud_games_limiter_does_not_undo_it(start):
    daemon = start(limiter=True)
    game, chat = daemon.connect(), daemon.connect()
    play_music(game, 8)
    before = game.render(0.2 * RATE)[-1, 0]
    chat.call("bus.set", name="dialogue", duck_scenes=QUICK)
    speak(chat, loop=True)
    assert np.allclose(game.render(0.2 * RATE)[-1, 0], 0.2 * before, rtol=0.05)


def test_it_is_refused_over_tcp(start, tmp_path):
    daemon = start("--tcp", "127.0.0.1:0", "--token-file", tmp_path / "token")
    remote = daemon.connect(tcp=True, token=(tmp_path / "token").read_text().strip())
    for method in "bus.set", "bus.create":
        error = remote.refusal(method, name="music", volume=0.5, duck_scenes={})
        assert error.code == "denied" and "duck_scenes" in error.message
    assert remote.call("bus.get", name="music")["volume"] == 1

"""Scenes, their settings, and what ends with what."""
import pytest

from support.client import eventually, listener_record
from support.model import endings, playing, scene_names, settled_level, steady


def leave(client, watcher):
    count = watcher.call("stats")["clients"]
    client.close()
    eventually(lambda: watcher.call("stats")["clients"] == count - 1)


def test_the_output_is_the_sum_of_scenes_that_keep_their_own_settings(daemon, client):
    other = daemon.connect()
    client.play(steady(client, 0.5), loop=True)
    other.play(steady(other, 0.25), loop=True)
    other.call("scene.set", volume=0.5)
    assert settled_level(client) == 0.625
    assert client.call("scene.get")["volume"] == 1
    assert len(playing(client)) == 1


def test_all_who_name_a_scene_share_it_but_events_go_to_the_starter(daemon):
    first, second = daemon.connect(scene="game", name="a"), daemon.connect(scene="game", name="b")
    voice = second.play(steady(first), loop=True)
    first.call("voice.stop", handle=voice)
    first.skip(512)
    assert (endings(first), endings(second)) == ({}, {voice: "stopped"})
    (entry,) = first.call("scene.list")["scenes"]
    assert (entry["name"], entry["private"], entry["clients"]) == ("game", False, ["a", "b"])


@pytest.mark.parametrize("scene", [None, "game"])
@pytest.mark.parametrize("state", [{}, {"paused": True}, {"delay": 100}])
def test_objects_end_with_their_connection(daemon, client, scene, state):
    guest = daemon.connect(scene=scene)
    emitter = guest.call("emitter.create")["handle"]
    voice = guest.play(steady(guest), loop=True, emitter=emitter, **state)
    client.skip(512)
    guest.call("voice.stop", handle=voice, fade=60)
    leave(guest, client)
    assert not client.render(512)[256:].any()
    stats = client.call("stats")
    assert (stats["voices"], stats["sounds"]) == (0, 0)
    assert scene_names(client) == [client.info["scene"]] + ([scene] if scene else [])


def test_detach_holds_in_a_named_scene_until_it_is_freed(daemon, client):
    for scene in (None, "radio"):
        guest = daemon.connect(scene=scene)
        voice = guest.play(steady(guest), loop=True, detach=True)
        leave(guest, client)
    assert settled_level(client) == 0.5
    assert playing(client, scene="radio") == [voice]
    client.call("scene.free", scene="radio")
    assert settled_level(client) == 0
    assert scene_names(client) == [client.info["scene"]]
    assert client.call("stats")["sound_bytes"] == 0


def test_the_clients_of_a_freed_scene_go_on_in_private_ones(daemon):
    first, second = daemon.connect(scene="game"), daemon.connect(scene="game")
    sound = steady(second)
    voice = second.play(sound, loop=True)
    first.skip(512)
    first.call("scene.free")
    assert second.refusal("voice.set", handle=voice).code == "stale_handle"
    assert settled_level(first) == 0
    assert endings(second) == {voice: "stopped"}
    assert second.refusal("voice.play", sound=sound).code == "stale_handle"
    assert [scene["private"] for scene in first.call("scene.list")["scenes"]] == [True, True]
    second.play(steady(second), loop=True)
    assert settled_level(first) == 0.5


def test_get_returns_what_set_takes_and_nil_puts_it_back(client):
    defaults = client.call("scene.get")
    given = {"volume": 0.5, "paused": True, "max_voices": 7, "quality": "fast", "doppler": 2,
             "speed_of_sound": 1500, "meters_per_unit": 0.25, "handedness": "left",
             "spatial": "head", "head_radius": 0.125, "rear_cue": 0.5}
    client.call("scene.set", **given, acoustics={"order": 1}, reverb={"wet": 0.5})
    client.call("scene.set", acoustics={"air": False}, reverb={"damping": 0.25})
    got = client.call("scene.get")
    assert {key: got[key] for key in given} == given
    assert got["acoustics"] == {**defaults["acoustics"], "order": 1, "air": False}
    assert got["reverb"] == {**defaults["reverb"], "wet": 0.5, "damping": 0.25}

    client.call("scene.set", **{key: got[key] for key in got if key not in ("name", "reverb_now")})
    client.call("scene.set", reset=list(given), acoustics=None, reverb=None)
    assert client.call("scene.get") == defaults


def test_the_later_of_room_size_decay_and_preset_counts(client):
    def reverb(**change):
        client.call("scene.set", reverb=change)
        return client.call("scene.get")["reverb"]

    assert reverb(room_size=1, wet=0.25)["decay"] == pytest.approx(10)
    assert reverb(decay=0.2)["room_size"] == pytest.approx(0, abs=1e-6)
    assert reverb(room_size=0.5)["decay"] == pytest.approx(0.2 * 50**0.5)
    closet, cathedral = reverb(preset="closet"), reverb(preset="cathedral")
    assert closet["decay"] < 1 < 3 < cathedral["decay"] and cathedral["wet"] == 0.25
    shorter = {**cathedral, "decay": 2, "room_size": pytest.approx(0.5886, abs=1e-3)}
    assert reverb(preset="cathedral", decay=2) == shorter


def test_reverb_now_follows_the_listener_through_a_zone(client):
    client.call("scene.set", zones=[{"center": [10, 0, 0], "radius": 4, "reverb": {"wet": 1}}])
    assert client.call("scene.get")["zones"][0]["blend_distance"] == 4
    for x, wet in [(0, 0), (8, 0.5), (10, 1)]:
        client.call("transforms", listener=listener_record((x, 0, 0)))
        assert client.call("scene.get")["reverb_now"]["wet"] == pytest.approx(wet)


def test_a_set_with_one_bad_part_changes_nothing(client):
    before = client.call("scene.get")
    error = client.refusal("scene.set", volume=0, zones=[{"radius": 1}, {"center": [0, 0, 0]}])
    assert error.code == "invalid" and "zones[1]" in error.message
    assert client.call("scene.get") == before


def test_the_listener_keeps_its_last_good_orientation(client):
    client.play(client.load([0.5] * 480), loop=True, position=[1, 0, 0])
    client.call("listener.set", forward=[0, 0, 1])
    for bad in ({"forward": [0, 0, 0]}, {"forward": [0, 2, 0]}):
        client.call("listener.set", **bad)
        assert client.call("listener.get")["forward"] == [0, 0, 1]
        assert settled_level(client) == pytest.approx(0.5)
    client.call("listener.set", up=[0, 0, 1])
    assert client.call("listener.get") == {"position": [0, 0, 0], "forward": [0, 2, 0],
                                           "up": [0, 0, 1], "velocity": [0, 0, 0]}
    assert settled_level(client) == pytest.approx(0, abs=1e-3)


def test_named_scenes_are_limited(start):
    daemon = start(config={"limits": {"scenes": 1}})
    first = daemon.connect(scene="one")
    error = daemon.open().refusal("hello", protocol=1, scene="two")
    assert error.code == "limit" and "(scenes)" in error.message
    first.call("scene.free")
    assert daemon.connect(scene="two").info["scene"] == "two"

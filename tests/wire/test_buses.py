"""The tree of buses."""
import pytest

from support.model import settled_level, steady


def names(client):
    return [bus["name"] for bus in client.call("bus.list")["buses"]]


def test_creating_a_bus_that_exists_sets_only_what_is_given(client):
    assert names(client) == ["music", "effects", "dialogue"]
    client.play(steady(client), loop=True, bus="music")
    client.call("bus.create", name="music", volume=0.5)
    client.call("bus.create", name="music")
    assert settled_level(client) == 0.25
    assert len(names(client)) == 3


def test_get_returns_what_set_takes_and_nil_puts_it_back(client):
    defaults = client.call("bus.get", name="music")
    given = {"parent": "effects", "volume": 2, "muted": True, "solo": True, "paused": True,
             "lowpass": 500,
             "echo": {"delay": 0.5, "feedback": 0.25, "wet": 1, "dry": 0.5, "damping": 0.25,
                      "tap": 0.125, "spread": -1},
             "duck": {"by": "dialogue", "volume": 0.5, "attack": 1, "hold": 3, "release": 2}}
    client.call("bus.set", name="music", **given, reverb={"wet": 0.5})
    assert client.call("bus.get", name="music") == {
        **defaults, **given, "reverb": {**defaults["reverb"], "wet": 0.5}}
    client.call("bus.set", name="music", reset=[*given, "reverb"])
    assert client.call("bus.get", name="music") == defaults


def test_a_freed_bus_leaves_its_voices_and_buses_to_its_parent(client):
    client.call("bus.set", name="music", volume=0.5)
    client.call("bus.create", name="band", parent="music", volume=0.5)
    client.call("bus.create", name="drums", parent="band", volume=0.5)
    client.call("bus.set", name="effects", duck={"by": "band"})
    sound = steady(client)
    voice = client.play(sound, loop=True, bus="band")
    client.play(sound, loop=True, bus="drums")
    assert settled_level(client) == 0.5 * (1 / 4 + 1 / 8)
    client.call("bus.free", name="band")
    assert settled_level(client) == 0.5 * (1 / 2 + 1 / 4)
    assert client.call("voice.get", handle=voice)["bus"] == "music"
    assert client.call("bus.get", name="music")["voices"] == 1
    assert client.call("bus.get", name="drums")["parent"] == "music"
    assert client.call("bus.get", name="effects")["duck"]["by"] is None
    assert client.refusal("bus.get", name="band").code == "not_found"


@pytest.mark.parametrize("method, params, code", [
    ("bus.set", {"name": "music", "parent": "music"}, "invalid"),
    ("bus.set", {"name": "music", "parent": "drums"}, "invalid"),
    ("bus.set", {"name": "music", "duck": {"by": "music"}}, "invalid"),
    ("bus.set", {"name": "music", "duck": {"by": "nobody"}}, "not_found"),
    ("bus.set", {"name": "musik"}, "not_found"),
    ("bus.create", {"name": "new", "parent": "nobody"}, "not_found"),
    ("bus.create", {"name": ""}, "invalid"),
])
def test_a_bad_change_leaves_the_tree_as_it_was(client, method, params, code):
    client.call("bus.create", name="drums", parent="music")
    before = client.call("bus.list")
    assert client.refusal(method, volume=0, **params).code == code
    assert client.call("bus.list") == before


def test_count_depth_and_effects_are_limited(start):
    client = start(config={"limits": {"buses": 5, "bus_depth": 2, "bus_effects": 2}}).connect()

    def passes(limit, method, **params):
        error = client.refusal(method, **params)
        return error.code == "limit" and f"({limit})" in error.message

    client.call("bus.create", name="drums", parent="music", echo={"wet": 1}, reverb={"wet": 1})
    assert passes("bus_depth", "bus.create", name="snare", parent="drums")
    assert passes("bus_depth", "bus.set", name="music", parent="effects")
    assert passes("bus_effects", "bus.set", name="music", reverb={"preset": "hall"})
    client.call("bus.create", name="fifth")
    assert passes("buses", "bus.create", name="sixth")
    client.call("bus.free", name="drums")
    client.call("bus.create", name="sixth", echo={"wet": 1})

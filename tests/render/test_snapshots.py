"""Snapshots: what a weight does, how several combine, and their lives in scenes and banks."""
import json

import numpy as np
import pytest
from pytest import approx
from support import rooms
from support.audio import BLOCK, RATE, db, frequency, largest_step, rms, sine
from support.banks import flat, level_of, write_bank
from support.desk import decay_time, level_sound, settled
from support.effects import both, cookbook_db

TARGETS = {"bus": lambda part: {"buses": {"music": part}}, "scene": lambda part: {"scene": part}}
each_target = pytest.mark.parametrize("on", TARGETS.values(), ids=TARGETS)


def lay(client, name, weight, **definition):
    client.call("snapshot.define", name=name, **definition)
    client.call("snapshot.set", name=name, weight=weight)


def weights(client):
    return {each["name"]: each["weight"] for each in client.call("snapshot.list")["snapshots"]}


@each_target
def test_volumes_lie_on_top_of_the_sliders_and_multiply(at_each_rate, on):
    client, rate = at_each_rate
    client.call("bus.set", name="music", volume=0.5)
    before = client.call("bus.get", name="music"), client.call("scene.get")
    client.call("snapshot.define", name="paused", **on({"volume": 0.2}))
    assert weights(client) == {"paused": 0}
    lay(client, "loud", 0.25, **on({"volume": 3}))
    assert (client.call("bus.get", name="music"), client.call("scene.get")) == before
    client.play(level_sound(client), bus="music", loop=True)
    assert (client.render(BLOCK) == 0.5 * 1.5).all()
    client.call("snapshot.set", name="paused", weight=1, fade=0.2)
    assert client.render(rate // 10)[:rate // 10, 0] == approx(
        0.75 * (1 - 0.8 * np.arange(rate // 10) / (0.2 * rate)), abs=1e-4)
    assert client.call("snapshot.list")["snapshots"][0]["weight_now"] == approx(0.5, abs=0.03)
    client.call("bus.set", name="music", volume=1)
    assert client.render(rate // 8)[-1] == approx(0.3)
    client.call("snapshot.free", name="loud")
    client.call("snapshot.set", name="paused", weight=0)
    assert (client.render(rate // 40)[-1] == 1).all()


@each_target
def test_pitches_multiply_and_reach_the_clock(at_each_rate, on):
    client, rate = at_each_rate
    client.call("bus.set", name="music", pitch=1.5, tempo=600)
    lay(client, "slow", 0.5, **on({"pitch": 0.25}))
    lay(client, "dizzy", 1, **on({"pitch": 1.2}))
    client.play(client.load(both(sine(1000, rate=rate))), bus="music")
    heard = client.render(rate // 10)
    assert frequency(heard[:, 0], rate) == approx(900, abs=0.1)
    assert client.call("bus.get", name="music")["beat"] == approx(9 * len(heard) / rate)


@each_target
@pytest.mark.parametrize("key, cutoff, halfway, lenient, strict", [
    ("lowpass", 200, 2000, 5000, 700), ("highpass", 2000, 200, 90, 700)])
def test_cutoffs_move_in_octaves_and_the_strictest_wins(
        at_each_rate, on, key, cutoff, halfway, lenient, strict):
    client, rate = at_each_rate

    def assert_cutoff(wanted):
        client.skip(rate // 10)
        client.play(client.load([[1.0, 1.0]]), bus="music")
        heard = client.render(rate // 10)[:, 0].astype("f8")
        hz = np.fft.rfftfreq(len(heard), 1 / rate)[3:1500]
        wanted = cookbook_db(hz, rate, key, wanted, q=0.5 ** 0.5) if wanted else 0 * hz
        assert np.abs(db(np.abs(np.fft.rfft(heard)))[3:1500] - wanted)[wanted > -50].max() < 0.05

    lay(client, "one", 1, **on({key: cutoff}))
    assert_cutoff(cutoff)
    client.call("snapshot.set", name="one", weight=0.5, fade=0.02)
    lay(client, "other", 1, **on({key: lenient}))
    assert_cutoff(halfway)
    client.call("snapshot.define", name="other", **on({key: strict}))
    assert_cutoff(strict)
    client.call("snapshot.free", name="other")
    for own, wanted in [(lenient, halfway), (strict, strict)] if "buses" in on({}) else []:
        client.call("bus.set", name="music", **{key: own})
        assert_cutoff(wanted)
    client.call("bus.set", name="music", **{key: 0})
    client.call("snapshot.set", name="one", weight=0)
    assert_cutoff(None)


def test_the_reverb_blends_in_and_keeps_the_keys_not_given(at_each_rate):
    client, rate = at_each_rate
    click = client.load([1.0])

    def tail():
        client.skip(rate // 2)
        client.play(click, reverb_send=1)
        return client.render(0.7 * rate)[1:]
    lay(client, "cave", 1, scene={"reverb": {"wet": 1, "decay": 0.6, "damping": 0}})
    full = tail()
    assert decay_time(full, rate) == approx(0.6, rel=0.1)
    client.call("snapshot.set", name="cave", weight=0)
    assert not tail().any()
    client.call("scene.set", reverb={"wet": 0.5, "decay": 0.15, "damping": 0})
    client.call("snapshot.define", name="cave", scene={"reverb": {"decay": 0.6}})
    client.call("snapshot.set", name="cave", weight=0.5, fade=0.1)
    half = tail()
    assert decay_time(half, rate) == approx(0.3, rel=0.1)
    assert db(rms(half.ravel()) / rms(full.ravel())) == approx(-6, abs=0.7)


def test_a_snapshot_filters_the_room_sound_of_its_bus(daemon):
    tails = {}
    for bus in "effects", "music":
        client = daemon.connect()
        client.call("geometry.add", box={"center": [0, 0, 0], "size": [7, 3, 5]}, material="wood")
        lay(client, "thin", 1, buses={"effects": {"highpass": 5000, "volume": 0.5}})
        client.play(client.load(sine(500, 0.1) * np.hanning(4800)), bus=bus, position=[2, 0.5, 1],
                    **rooms.PHYSICAL)
        tails[bus] = rms(client.render(RATE // 4)[5400:].ravel())
        client.call("scene.free")
        client.skip(RATE // 10)
    assert db(tails["effects"] / tails["music"]) == approx(-46, abs=1)


def test_silenced_voices_are_virtual_are_stolen_first_and_stay_silent_to_the_end(client):
    client.call("scene.set", max_voices=2)
    client.play(level_sound(client), volume=0.01, loop=True)
    voice = client.play(level_sound(client), bus="music", loop=True)
    lay(client, "hush", 1, buses={"music": {"volume": 0}})
    assert settled(client) == approx(0.01) and not client.call("voice.get", handle=voice)["audible"]
    client.call("snapshot.set", name="hush", weight=0)
    assert largest_step(np.append(0.01, client.render(2048)[:, 0])) < 0.01
    client.call("snapshot.set", name="hush", weight=1)
    client.call("snapshot.define", name="hush", buses={"music": {"volume": 0}})
    settled(client)
    client.play(level_sound(client), volume=0.01, loop=True)
    client.play(level_sound(client), bus="music", loop=True)
    assert settled(client) == approx(0.02)
    client.call("snapshot.define", name="hush", scene={"volume": 0.1})
    settled(client)
    client.call("scene.free")
    assert client.render(4096).max() <= 0.002


def test_a_timed_weight_starts_on_its_frame(client):
    client.play(level_sound(client), bus="music", loop=True)
    client.call("snapshot.define", name="half", buses={"music": {"volume": 0.5}})
    client.call("batch", at=1000, calls=[["snapshot.set", {"name": "half", "weight": 1}]])
    client.call("batch", at=9000, calls=[["snapshot.set", {"name": "half", "weight": 0.5}]])
    assert weights(client) == {"half": 0}
    heard = client.render(2048)[:, 0]
    assert (heard[:1000] == 1).all() and heard[1000] < 1 and heard[-1] == 0.5
    assert weights(client) == {"half": 1}
    client.call("snapshot.free", name="half")
    assert (client.render(8192)[1024:] == 1).all()


def test_a_bus_that_is_made_again_comes_back_under_its_snapshot(client):
    lay(client, "half", 1, buses={"music": {"volume": 0.5}})
    voice = client.play(level_sound(client), bus="music", loop=True)
    client.call("bus.free", name="music")
    assert client.render(8192)[-1] == approx(1)
    client.call("bus.create", name="music")
    client.call("voice.set", handle=voice, bus="music")
    assert settled(client) == approx(0.5)


def test_explain_counts_them_and_names_them(client):
    lay(client, "paused", 0.5, buses={"music": {"volume": 0.5, "lowpass": 200}},
        scene={"volume": 0.2})
    lay(client, "slow", 1, buses={"music": {"volume": 0.1, "pitch": 0.5}},
        scene={"reverb": {"wet": 1}})
    client.call("snapshot.define", name="unused", scene={"volume": 0})
    voice = client.play(level_sound(client), bus="music", loop=True)
    told = client.call("voice.explain", handle=voice)
    assert sum(stage["db"] for stage in told["stages"]) == approx(db(settled(client)[0]), abs=0.01)
    for words in ('"paused", at a weight of 0.5, cuts what is above 2000 Hz on bus "music"',
                  'pitch of bus "music" by 0.5', "volume of the scene by 0.6",
                  "the scene's reverb"):
        assert words in told["text"]
    assert "unused" not in told["text"]


def test_scene_may_still_name_the_scene_to_act_on(daemon):
    game, tool = daemon.connect(scene="game"), daemon.connect()
    tool.call("snapshot.define", scene="game", name="a", buses={"music": {"volume": 0}})
    tool.call("batch", scene="game",
              calls=[["snapshot.define", {"name": "b", "scene": {"volume": 0.5}}]])
    assert weights(tool) == {} and weights(game) == {"a": 0, "b": 0}
    game.call("snapshot.set", name="b", weight=1)
    game.play(level_sound(game))
    assert settled(game) == approx(0.5)


def test_a_bad_call_is_refused_by_its_cause_and_changes_nothing(start):
    client = start(config={"limits": {"snapshots": 1}}).connect()
    lay(client, "half", 1, scene={"volume": 0.5})
    for method, keys, code, words in [
            ("define", {"buses": {"nobody": {}}}, "not_found", 'buses: there is no bus "nobody"'),
            ("define", {"buses": {"music": {"reverb": {}}}}, "invalid", "buses.music.reverb"),
            ("define", {"scene": {"pitch": 0}}, "invalid", "scene.pitch"),
            ("define", {"name": ""}, "invalid", "empty"),
            ("define", {"name": "second"}, "limit", "(snapshots)"),
            ("set", {"weight": 1.5}, "invalid", "weight"), ("set", {}, "invalid", "weight"),
            ("set", {"reset": ["weight"]}, "invalid", "weight"),
            ("set", {"name": "other", "weight": 0}, "not_found", '"other"'),
            ("free", {"name": "other"}, "not_found", '"other"')]:
        refused = client.refusal(f"snapshot.{method}", **{"name": "half", **keys})
        assert refused.code == code and words in refused.message, refused
    client.play(level_sound(client))
    assert settled(client) == approx(0.5) and weights(client) == {"half": 1}


def test_the_most_extreme_snapshots_stay_finite(client):
    calls = [[method, {"name": str(number), **keys}] for number in range(256) for method, keys in [
        ("snapshot.define", {"scene": {"volume": 16, "pitch": 64}, "buses": {
            "effects": {"lowpass": 1e-30, "highpass": 1e6, "pitch": 0.01}}}),
        ("snapshot.set", {"weight": 1})]]
    client.call("batch", calls=calls)
    client.play(level_sound(client), loop=True)
    client.play(level_sound(client), loop=True, bus="effects")
    assert settled(client) == approx(256, rel=0.01)


def test_a_banks_snapshots_reload_and_keep_their_weights(client, tmp_path):
    content = {"version": 2, "buses": {"hall": {}},
               "cues": {"hum": {"sounds": ["hum.wav"], "bus": "hall"}},
               "snapshots": {"paused": {"buses": {"hall": {"volume": 0.5}}},
                             "far": {"scene": {"volume": 0.5}}}}
    path = write_bank(tmp_path, {"hum.wav": flat(1)}, **content)
    client.notify("bank.load", path=str(path), watch=True)
    client.call("snapshot.set", name="paused", weight=1)
    client.call("snapshot.set", name="far", weight=1)
    client.call("snapshot.define", name="own")
    assert level_of(client, "hum") == 0.25
    listed = client.call("snapshot.list")["snapshots"]
    assert [each["bank"] for each in listed] == [str(path)] * 2 + [None]
    client.call("cue.play", name="hum", loop=True)
    client.skip(1024)
    content["snapshots"] = {"paused": {"buses": {"hall": {"volume": 0.1}}}}
    path.write_text(json.dumps(content))
    client.wait_event("bank.reloaded")
    heard = client.render(4096)[:, 0]
    assert heard[[0, -1]] == approx([0.25, 0.1], abs=1e-4) and largest_step(heard) < 1e-3
    for wrong, words in [({"snapshots": {"paused": {"buses": {"hal": {}}}}},
                          "snapshots.paused.buses"),
                         ({"snapshots": {"new": {"scene": {"volme": 1}}}},
                          "snapshots.new.scene.volme"),
                         ({"snapshots": {"new": {}}, "buses": {"hall": {"duck": {"by": "hall"}}}},
                          "duck")]:
        path.write_text(json.dumps({**content, **wrong}))
        assert words in client.wait_event("error")["message"]
    assert weights(client) == {"paused": 1, "own": 0} and settled(client) == approx(0.1)
    client.call("bank.free", path=str(path))
    assert weights(client) == {"own": 0} and settled(client) == approx(1)

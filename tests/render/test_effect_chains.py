"""Chains of effects: their order, how they change, what they reach, and what is refused."""
import json

import numpy as np
import pytest
from support import rooms
from support.audio import RATE, db, largest_step, noise, rms, sine
from support.banks import flat, level_of, write_bank
from support.client import eventually
from support.desk import level_sound, settled
from support.effects import SHAPES, both, through
from support.sound_files import wav


def gain(gain_db):
    return {"type": "compressor", "ratio": 1, "makeup_db": gain_db}


def shelf(gain_db):
    return {"type": "eq", "shape": "low_shelf", "frequency": 10000, "gain_db": gain_db}


def convolution(client, samples, **keys):
    return {"type": "convolution", "sound": client.load(samples), **keys}


def test_effects_run_in_order_before_the_volume(client):
    limit = {"type": "compressor", "threshold_db": -20, "ratio": 1000, "attack": 0, "release": 0}
    for effects, wanted in ([limit, shelf(6)], -14), ([shelf(6), limit], -20):
        heard = through(client, flat(1, 4096), effects=effects, volume=0.1)
        assert db(heard[-1]) == pytest.approx(wanted - 20, abs=0.05)


@pytest.mark.parametrize("noun, target", [("bus", {"name": "music"}), ("scene", {})])
def test_the_same_types_glide_and_others_crossfade(client, noun, target):
    client.call(f"{noun}.set", effects=[shelf(0)], **target)
    client.play(level_sound(client), bus="music", loop=True)
    client.skip(1024)
    client.call(f"{noun}.set", effects=[shelf(-40)], fade=0.2, **target)
    assert db(client.render(RATE // 4)[[4800, -1], 0]) == pytest.approx([-20, -40], abs=0.1)
    client.call(f"{noun}.set", effects=[gain(-6.0206)], fade=0.2, **target)
    assert client.render(RATE // 4)[[4800, -1], 0] == pytest.approx([0.255, 0.5], abs=0.002)
    client.call(f"{noun}.set", reset=["effects"], **target)
    assert (settled(client) == 1).all() and client.call(f"{noun}.get", **target)["effects"] == []


@pytest.mark.parametrize("then", ["same", "other", "none"])
def test_a_tail_rings_out_whatever_takes_its_place(client, then):
    impulse = noise(0.3, 0.1)
    effect = convolution(client, impulse)
    client.call("bus.set", name="music", effects=[effect])
    client.call("sound.free", handle=effect["sound"])
    client.play(client.load([[1.0, 1.0]]), bus="music")
    heard = [client.render(1024)]
    client.call("bus.set", name="music",
                effects={"same": [{**effect, "dry": 1}], "other": [gain(-40)], "none": []}[then])
    heard = np.concatenate([*heard, client.render(len(impulse))])
    assert np.abs(heard[:len(impulse), 0] - impulse).max() < 1e-6


@pytest.mark.parametrize("first", [{"type": "compressor"}, {"type": "drive"}, {"type": "eq"},
                                   {"type": "chorus", "feedback": 0.5}], ids=str)
def test_an_old_chain_ends_while_its_bus_plays_on(start, first):
    client = start(config={"limits": {"effect_bytes": 2 ** 18}}).connect()
    client.play(client.load(noise(0.1)), bus="music", loop=True)
    for _ in range(2):  # the limit has space for only one such chain
        client.call("bus.set", name="music", effects=[first, convolution(client, np.zeros(4000))])
        client.skip(1024)
        client.call("bus.set", name="music", effects=[])
        client.skip(RATE)


def test_lists_that_wait_for_a_time_come_in_the_order_of_their_times(client):
    client.play(level_sound(client), bus="music", loop=True)
    for at, effects in [(12288, [shelf(-12)]), (4096, [shelf(-6)]),
                        (8192, [convolution(client, [0.1])])]:
        client.call("batch", at=at, calls=[["bus.set", {"name": "music", "effects": effects}]])
    client.call("bus.set", name="music", effects=[shelf(-3)])
    for wanted, kind in (-3, "eq"), (-6, "eq"), (-20, "convolution"), (-12, "eq"):
        assert db(client.render(2048)[-1, 0]) == pytest.approx(wanted, abs=0.01)
        assert client.call("bus.get", name="music")["effects"][0]["type"] == kind
        client.skip(2048)


@pytest.mark.parametrize("source", ["geometry", "send"])
@pytest.mark.parametrize("kind", ["highpass", "eq", "compressor", "convolution"])
def test_a_bus_shapes_the_room_sound_of_its_own_voices(daemon, source, kind):
    tails = {}
    for bus in "steps", "music":
        client = daemon.connect()
        if source == "geometry":
            client.call("geometry.add", box={"center": [0, 0, 0], "size": [7, 3, 5]},
                        material="wood")
        client.call("scene.set", reverb={"wet": 1, "decay": 0.3})
        quieter = {"eq": shelf(-40), "compressor": gain(-40),
                   "convolution": convolution(client, [0.01])}
        client.call("bus.set", name="effects",
                    **{"highpass": 5000} if kind == "highpass" else {"effects": [quieter[kind]]})
        client.call("bus.create", name="steps", parent="effects")
        client.play(client.load(sine(500, 0.1) * np.hanning(4800)), bus=bus, position=[2, 0.5, 1],
                    reverb_send=float(source == "send"), **rooms.PHYSICAL)
        tails[bus] = rms(client.render(RATE // 4)[5400:].ravel())
        client.call("scene.free")
        client.skip(RATE // 10)
    assert db(tails["steps"] / tails["music"]) == pytest.approx(-40, abs=1)


def one_of_each(random, responses, listener):
    def between(low, high):
        return float(random.uniform(low, high))
    return {effect["type"]: effect for effect in [
        {"type": "eq", "shape": str(random.choice(SHAPES)), "frequency": 10 ** between(1.5, 4.5),
         "gain_db": between(-12, 6), "q": between(0.3, 2)},
        {"type": "compressor", "threshold_db": between(-30, 0), "ratio": between(1, 8),
         "attack": between(0.003, 0.05), "makeup_db": between(-6, 6),
         "sidechain": random.choice([None, listener])},
        {"type": "drive", "amount": between(0, 0.3), "wet": between(0, 1)},
        {"type": "chorus", "delay": between(0, 0.03), "depth": between(0, 1), "rate": between(0, 3),
         "feedback": between(-0.5, 0.5), "wet": between(0, 1)},
        {"type": "convolution", "sound": int(random.choice(responses)), "wet": between(0, 1),
         "dry": between(0, 1)}]}


def change_a_snapshot(client, random, fade):
    def part():
        values = {"volume": random.uniform(0.3, 1.2), "pitch": random.uniform(0.7, 1.3),
                  "lowpass": 10 ** random.uniform(2.3, 4.5),
                  "highpass": 10 ** random.uniform(1, 2.5)}
        return {key: value for key, value in values.items() if random.random() < 0.5}
    name, choice = f"state {random.integers(3)}", random.random()
    is_known = name in [each["name"] for each in client.call("snapshot.list")["snapshots"]]
    if choice < 0.3 or not is_known:
        reverb = {"reverb": {"wet": random.uniform(0, 0.5), "decay": random.uniform(0.1, 0.3)}}
        client.call("snapshot.define", name=name, buses={"music": part(), "dialogue": part()},
                    scene=part() | (reverb if random.random() < 0.5 else {}))
    elif choice < 0.4:
        client.call("snapshot.free", name=name)
    else:
        at = client.call("sync")["time"] + random.choice([0, 0, random.integers(2000)])
        client.call("batch", at=int(at), calls=[
            ["snapshot.set",
             {"name": name, "weight": random.choice([0, 1, random.random()]), "fade": fade}]])


@pytest.mark.parametrize("seed, block", [
    (1, 256), (2, 32), *(pytest.param(seed, 256, marks=pytest.mark.sweep) for seed in (3, 4))])
def test_random_changes_make_no_step_and_leak_nothing(start, seed, block):
    limit = 2 ** 23
    client = start("--block", str(block), config={"limits": {"effect_bytes": limit}}).connect()
    random = np.random.default_rng(seed)
    responses = [client.load([0] * delay + [0.7]) for delay in (0, 700, 3000)]
    voice = client.play(client.load(both(sine(100, peak=0.1))), loop=True, bus="music",
                        fade_in=0.01, reverb_send=0.5)
    client.play(client.load(both(sine(70, peak=0.1))), loop=True, bus="dialogue", fade_in=0.01)
    targets, chains, heard = [("bus.set", {"name": "music"}), ("scene.set", {})], [[], []], []
    for _ in range(100):
        which, fade = random.integers(2), random.choice([0, 0, 0.03, 0.3])
        fresh = one_of_each(random, responses, "dialogue")
        kinds = [old["type"] for old in chains[which]] if random.random() < 0.4 else random.choice(
            list(fresh), random.integers(4))
        chains[which] = [fresh[kind] for kind in kinds]
        method, target = targets[which]
        client.call(method, effects=chains[which], fade=fade, **target)
        method, target = random.choice([targets[0], ("voice.set", {"handle": voice})])
        client.call(method, highpass=random.choice([0, 50, 3000]), fade=fade, **target)
        change_a_snapshot(client, random, fade)
        client.call("bus.set", name="music", tempo=random.uniform(200, 1000), fade=fade,
                    beats_per_bar=int(random.integers(1, 5)))
        client.call("voice.set", handle=voice, volume=random.uniform(0.5, 1),
                    quantize=["beat", "bar", 0.25][random.integers(3)])
        heard.append(client.render(256 * random.integers(1, 8)))
    heard = np.concatenate(heard)
    assert np.isfinite(heard).all() and rms(heard).min() > 0.01
    assert largest_step(heard) < 0.05 * np.abs(heard).max()
    for method, target in targets:
        client.call(method, effects=[], **target)
    client.skip(RATE // 2)
    # This takes all but 3% of the limit.
    client.call("scene.set", effects=[convolution(client, np.zeros(10 * 16384))])


def test_the_loudest_chain_stays_finite_and_recovers(client):
    client.call("bus.set", name="effects", lowpass=20000)
    client.call("bus.create", name="loud", parent="effects", effects=[shelf(48)] * 16)
    client.play(client.load(flat(1e6)), bus="loud")
    assert np.isfinite(client.render(2048)).all()
    client.call("bus.set", name="loud", effects=[])
    client.play(level_sound(client), bus="loud", loop=True)
    assert client.render(RATE // 4)[-1] == pytest.approx(1, abs=1e-4)


def test_a_bad_list_is_refused_by_its_cause_and_changes_nothing(start):
    client = start(config={"limits": {"effect_bytes": 2 ** 21}}).connect()
    client.call("bus.create", name="guns", parent="effects", effects=[gain(-6.0206)])
    client.play(level_sound(client), bus="guns", loop=True)
    before = client.call("bus.get", name="guns")["effects"]
    stream = client.call("sound.load", data=wav(noise(0.1)), stream=True)["handle"]
    for effect, code, words in [
            ({"type": "phaser"}, "invalid", ["effects[1].type", "convolution"]),
            ({"frequency": 100}, "invalid", ["effects[1].type", "required"]),
            ({"type": "eq", "ratio": 2}, "invalid", ["effects[1].ratio", '"eq"']),
            ({"type": "eq", "q": 0}, "invalid", ["effects[1].q"]),
            ({"type": "compressor", "sidechain": "guns"}, "invalid", ["its own side chain"]),
            ({"type": "compressor", "sidechain": "effects"}, "invalid", ["feed itself"]),
            ({"type": "compressor", "sidechain": "nobody"}, "not_found", ["sidechain", "nobody"]),
            ({"type": "convolution"}, "invalid", ["effects[1].sound is required"]),
            ({"type": "convolution", "sound": "hall.wav"}, "invalid", ["must be a handle"]),
            ({"type": "convolution", "sound": stream}, "invalid", ["effects[1].sound", "stream"]),
            (convolution(client, np.zeros((9, 4))), "invalid", ["4 channels"]),
            ({"type": "convolution", "sound": client.load(np.zeros(80001), 8000)}, "limit",
             ["10 s"]),
            (convolution(client, np.zeros(2 * RATE)), "limit", ["effect_bytes"])]:
        refused = client.refusal("bus.set", name="guns", volume=0, effects=[gain(0), effect])
        assert refused.code == code and all(word in refused.message for word in words), refused
    assert "16" in client.refusal("scene.set", effects=[gain(0)] * 17).message
    assert client.call("bus.get", name="guns")["effects"] == before
    assert settled(client) == pytest.approx(0.5)


def test_a_list_reads_back_with_its_defaults_and_waits_for_its_sound(client, tmp_path):
    (tmp_path / "hall.wav").write_bytes(wav(flat(0.25, 1)))
    sound = client.call("handles.lease", count=1)["handles"][0]
    client.notify("sound.load", path=str(tmp_path / "hall.wav"), handle=sound)
    client.call("scene.set", effects=[{"type": "eq"}, {"type": "convolution", "sound": sound}])
    assert client.call("scene.get")["effects"] == [
        {"type": "eq", "shape": "peak", "frequency": 1000, "gain_db": 0, "q": pytest.approx(0.707)},
        {"type": "convolution", "sound": sound, "wet": 1, "dry": 0}]
    client.play(level_sound(client))
    assert client.render(256) == pytest.approx(0.25, abs=1e-6)


def test_explain_names_the_effects_and_counts_the_compressors(client):
    client.call("bus.set", name="music", highpass=20,
                effects=[{"type": "eq", "gain_db": -3, "frequency": 9000},
                         {"type": "compressor", "ratio": 2}])
    client.call("scene.set", effects=[gain(3)])
    voice = client.play(client.load(both(sine(500, peak=1))), bus="music", loop=True, highpass=30)
    heard = client.render(RATE // 2)[-960:]
    told = client.call("voice.explain", handle=voice)
    assert sum(stage["db"] for stage in told["stages"]) == pytest.approx(db(heard.max()), abs=0.1)
    for words in "eq (peak of -3 dB at 9000 Hz), compressor", "below 30 Hz", "below 20 Hz":
        assert words in told["text"]


def test_a_banks_effects_reload_and_spare_the_games_own(client, tmp_path):
    hall = {"type": "convolution", "sound": "hall.wav"}
    content = {"version": 2, "cues": {"hum": {"sounds": ["hum.wav"], "bus": "hall"}}, "buses": {
        "hall": {"effects": [hall, {**gain(0), "sidechain": "radio"}]},
        "radio": {"highpass": 300, "effects": [{"type": "drive"}]}}}
    path = write_bank(tmp_path, {"hum.wav": flat(1), "hall.wav": flat(0.5, 1)}, **content)

    def level():
        client.skip(RATE // 4)
        return pytest.approx(level_of(client, "hum"), abs=1e-4)

    client.call("bank.load", path=str(path), watch=True)
    assert level() == 0.5
    client.call("bus.set", name="radio", effects=[])
    client.call("bus.set", name="hall", effects=client.call("bus.get", name="hall")["effects"])
    (tmp_path / "hall.wav").write_bytes(wav(flat(0.25, 1)))
    client.wait_event("bank.reloaded")
    assert level() == 0.25
    hall["wet"] = 0.5
    path.write_text(json.dumps(content))
    client.wait_event("bank.reloaded")
    assert level() == 0.125 and client.call("bus.get", name="radio")["effects"] == []
    for wrong, words in [({"sound": "gone.wav"}, "buses.hall.effects[0].sound"),
                         ({"sound": 7}, "a path"), ({"q": 1}, "buses.hall.effects[0].q")]:
        path.write_text(json.dumps(content).replace(json.dumps(hall),
                                                    json.dumps({**hall, **wrong})))
        assert words in client.wait_event("error")["message"]
    hall["wet"] = 1
    content["buses"]["late"] = {"parent": "hall", "effects": [{**gain(0), "sidechain": "hall"}]}
    path.write_text(json.dumps(content))
    assert "feed itself" in client.wait_event("error")["message"]
    assert level() == 0.125


@pytest.mark.unsanitized
def test_a_chain_is_charged_to_its_own_scene(start):
    daemon = start(clock="null")
    light, heavy = daemon.connect(scene="light"), daemon.connect(scene="heavy")
    heavy.call("bus.set", name="music", effects=[convolution(heavy, noise(1, 0.001))] * 8)
    for client in light, heavy:
        client.play(level_sound(client), bus="music", loop=True)

    def load(client):
        return client.call("stats")["scene_load"]
    eventually(lambda: load(heavy) > 10 * load(light) > 0)

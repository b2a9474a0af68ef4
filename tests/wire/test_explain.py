"""voice.explain tells the truth about what is rendered."""
import re

import numpy as np
import pytest

from support.audio import RATE, constant, db, rms, sine
from support.client import listener_record, record
from support.model import SETTLE


def explain(client, voice):
    result = client.call("voice.explain", handle=voice)
    return {stage["name"]: stage["db"] for stage in result["stages"]}, result["text"]


def heard_db(client):
    """Of a mono sound at full scale."""
    return db(np.linalg.norm(client.render(SETTLE)[-1]))


@pytest.fixture
def sound(client):
    return client.load(constant(0.1, 1))


def test_the_stages_add_up_to_what_is_heard(client, sound):
    random = np.random.default_rng(5)
    client.call("bus.create", name="drums", parent="music")
    for _ in range(25):
        client.call("scene.set", volume=random.uniform(0.1, 2))
        for bus in ("music", "drums"):
            client.call("bus.set", name=bus, volume=random.uniform(0.1, 2))
        emitter = client.call("emitter.create", position=random.uniform(-20, 20, 3),
                              direction=random.normal(size=3), occlusion=random.uniform(0, 0.5))
        placed = random.choice([{}, {"emitter": emitter["handle"]}, {"position": [3, 0, 4]}])
        voice = client.play(sound, loop=True, bus="drums", volume=random.uniform(0.1, 2),
                            occlusion=random.uniform(0, 0.5), min_gain=random.choice([0, 0.2]),
                            cone={"inner": 30, "outer": 200, "outer_gain": 0.2}, **placed)
        stages, text = explain(client, voice)
        assert sum(stages.values()) == pytest.approx(heard_db(client), abs=0.05), text
        client.call("voice.stop", handle=voice)
    assert list(stages)[0] == "volume" and list(stages)[-3:] == ["bus drums", "bus music", "scene"]


def test_fades_and_ducking_count_as_they_stand(client, sound):
    client.call("bus.set", name="music", duck={"by": "dialogue", "volume": 0.5, "attack": 0.01})
    client.play(client.load(constant(0.1, 1)), loop=True, bus="dialogue", pan=1)
    voice = client.play(sound, loop=True, bus="music", pan=-1, fade_in=2)
    client.call("bus.set", name="music", volume=0, fade=4)
    level = client.render(RATE)[-1, 0]
    stages, text = explain(client, voice)
    assert sum(stages.values()) == pytest.approx(db(level), abs=0.1)
    assert stages["duck music"] == pytest.approx(-6.02, abs=0.05)
    assert text.startswith("The voice is playing") and 'ducked by bus "dialogue"' in text


@pytest.mark.parametrize("properties, call, stage, words", [
    ({"muted": True}, None, "muted", "It is muted"),
    ({"volume": 0}, None, "volume", "Its volume is 0"),
    ({"position": [0, 0, 150]}, None, "distance", "beyond its max_distance of 100"),
    ({"position": [0, 0, -2], "direction": [0, 0, -1], "cone": {"inner": 10, "outer": 20}}, None,
     "cone", "cone points away"),
    ({"paused": True}, None, "paused", "It is paused"),
    ({}, ("bus.set", {"name": "music", "muted": True}), "muted music", 'Bus "music" is muted'),
    ({}, ("bus.set", {"name": "music", "paused": True}), "paused music", 'Bus "music" is paused'),
    ({}, ("bus.set", {"name": "effects", "solo": True}), "solo", 'Bus "effects" is solo'),
    ({}, ("scene.set", {"volume": 0}), "scene", "The scene's volume is 0"),
    ({"delay": 5}, None, "waiting", "waiting"),
])
def test_each_cause_of_silence_is_named(client, sound, properties, call, stage, words):
    voice = client.play(sound, loop=True, bus="music", **properties)
    if call:
        client.call(call[0], **call[1])
    assert heard_db(client) < -120
    stages, text = explain(client, voice)
    assert words in text and "playing" not in text
    assert [name for name, gain in stages.items() if gain <= -120] == [stage]


@pytest.mark.parametrize("model, wanted", [("walls", -10), ("full", -12)])
def test_a_wall_is_a_stage(client, model, wanted):
    client.call("scene.set", acoustics={"model": model, "air": False})
    client.call("geometry.add", box={"center": [0, 0, -1], "size": [2000, 2000, 0.2]},
                material={"absorption": 1, "transmission_loss": 12})
    voice = client.play(client.load(sine(100, peak=2**0.5)), loop=True, position=[0, 0, -2])
    level = db(np.linalg.norm(rms(client.render(RATE // 2)[-4800:])))
    stages, text = explain(client, voice)
    assert stages["walls"] == pytest.approx(wanted, abs=0.1) and "through 1 wall," in text
    assert sum(stages.values()) == pytest.approx(level, abs=0.3)


def changes(voice, emitter):
    """For each kind of object: a call, the get that shows it, a key, and three of its values."""
    places = [[0, 0, -2], [0, 0, -8], [0, 0, -4]]
    return {
        "voice": ("voice.set", "voice.get", {"handle": voice}, "volume", [1, 0.25, 0.5]),
        "route": ("voice.set", "voice.get", {"handle": voice}, "bus", ["music", "effects", None]),
        "bus": ("bus.set", "bus.get", {"name": "music"}, "muted", [False, True, False]),
        "scene": ("scene.set", "scene.get", {}, "volume", [1, 0.25, 0.5]),
        "pause": ("scene.set", "scene.get", {}, "paused", [False, True, False]),
        "emitter": ("emitter.set", "emitter.get", {"handle": emitter}, "position", places),
        "listener": ("listener.set", "listener.get", {}, "position",
                     [[0, 0, 0], [0, 0, 6], [0, 0, 2]]),
        "moved emitter": (lambda to: {"data": record(emitter, to, jump=True)}, "emitter.get",
                          {"handle": emitter}, "position", places),
        "moved listener": (lambda to: {"listener": listener_record(to)}, "listener.get", {},
                           "position", [[0, 0, 0], [0, 0, 6], [0, 0, 2]]),
    }


@pytest.mark.parametrize("kind", changes(0, 0))
def test_a_scheduled_change_is_told_from_its_time_on(client, sound, kind):
    client.call("bus.set", name="effects", volume=0.1)
    emitter = client.call("emitter.create", position=[0, 0, -2])["handle"]
    voice = client.play(sound, loop=True, bus="music", emitter=emitter)
    method, getter, target, key, (first, scheduled, between) = changes(voice, emitter)[kind]

    def call(value):
        return ["transforms", method(value)] if callable(method) else [
            method, {**target, key: value}]

    def check(value):
        client.skip(4096)
        heard = max(heard_db(client), -100)
        assert client.call(getter, **target)[key] == value
        assert max(sum(explain(client, voice)[0].values()), -100) == pytest.approx(heard, abs=0.05)

    client.call("batch", calls=[call(scheduled)], at=12000)
    check(first)
    client.call("batch", calls=[call(between)])
    check(between)
    client.skip(2048)
    check(scheduled)


def test_scheduled_changes_build_on_each_other(client, sound):
    voice = client.play(sound, loop=True, position=[0, 0, -300])
    client.call("voice.set", handle=voice, max_distance=500, cone={"outer": 90, "inner": 0}, at=500)
    client.call("voice.set", handle=voice, min_distance=400, cone={"inner": 45}, at=900)
    assert client.call("voice.get", handle=voice)["max_distance"] == 100
    client.skip(1024)
    assert heard_db(client) == pytest.approx(0, abs=0.01)
    told = client.call("voice.get", handle=voice)
    assert (told["min_distance"], told["max_distance"]) == (400, 500)
    assert told["cone"] == {"inner": 45, "outer": 90, "outer_gain": 0}


@pytest.mark.parametrize("profile, properties", [
    ({"balance": 0.75}, {"pan": -0.5}), ({"balance": -1}, {"position": [1, 0, -1]}),
    ({"balance": 0.5, "mono": True}, {"pan": -1}), ({"ceiling": -20}, {"pan": 1})])
def test_the_profile_counts(client, sound, profile, properties):
    client.call("profile.set", **profile)
    voice = client.play(sound, loop=True, **properties)
    client.skip(4096)
    heard = heard_db(client)
    stages, text = explain(client, voice)
    assert sum(stages.values()) == pytest.approx(heard, abs=0.1) and "profile" in text


def test_the_rear_cue_is_told_from_where_the_head_points(client):
    def check(is_dulled):
        level = db(np.linalg.norm(rms(client.render(7200)[-2400:])))
        told = re.search(r"rear_cue dulls it by ([\d.]+) dB", explain(client, voice)[1])
        assert bool(told) == is_dulled
        assert level == pytest.approx(-float(told[1]) if told else 0, abs=0.1)

    voice = client.play(client.load(sine(4000, peak=2**0.5)), loop=True, position=[1, 0, 0])
    client.call("batch", calls=[["scene.set", {"rear_cue": 0.6}]], at=7680)
    client.call("head.set", orientation=(0, 1, 0, 1))  # to the left, so the voice is behind
    client.call("scene.set", spatial="pan")
    check(False)
    check(True)
    client.call("head.set", orientation=(0, -1, 0, 1))
    check(False)


def test_a_voice_says_what_it_waits_for(client, sound):
    leader = client.play(sound, delay=0.05)
    voice = client.play(sound, at=1024, after=leader, delay=0.05)
    for cause, frames in [("at", 1024), ("after", 6400), ("delay", 2560), (None, 0)]:
        told = client.call("voice.get", handle=voice)
        assert (told.get("waits_for"), told["started"]) == (cause, not cause)
        assert ("waiting" in explain(client, voice)[0]) == bool(cause)
        client.skip(frames)


def test_a_voice_goes_by_its_tag_cue_or_file(client, sound, tmp_path):
    path = str(tmp_path / "creak\n.wav")
    client.call("sound.save", handle=sound, path=path)
    client.call("cue.define", name="owl", sounds=[sound], layers=[{"sounds": [sound]}])
    door = client.call("sound.load", path=path)["handle"]
    voices = [client.play(door), client.call("cue.play", name="owl")["handle"],
              client.call("cue.play", name="owl", tag="hoot", solo=True)["handle"],
              client.play(sound)]
    client.call("sound.free", handle=door)
    listed = client.call("voice.list")["voices"]
    assert [voice.get("name") for voice in listed] == ["creak\n.wav", "owl", "hoot", None]
    assert explain(client, voices[0])[1].splitlines()[:2] == [
        'The voice "creak\\x0a.wav" is silent: below -90 dB it is virtual, and only keeps time.',
        'Voice "hoot" is solo, which silences it.']
    client.call("voice.stop_all")
    client.skip(512)
    ended = {event["handle"]: event for event in client.take_events("voice.ended")}
    assert [ended[voices[0]]["file"], ended[voices[2]]["cue"]] == ["creak\n.wav", "owl"]

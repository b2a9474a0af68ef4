"""Groups: one call ends all that a client has made under a name, and nothing else."""
import random

import numpy as np
import pytest

from support.audio import RATE, constant, largest_step
from support.client import Refused
from support.ears import KEMAR

BOX = {"center": [50, 0, 0], "size": [1, 1, 1]}
MAKERS = {
    "sound.load": ("sound.get", {"tone": 440, "seconds": 0.01}),
    "feed.open": ("feed.get", {}),
    "emitter.create": ("emitter.get", {}),
    "geometry.add": ("geometry.get", {"box": BOX}),
    "record.start": ("record.get", {"max_seconds": 1}),
    "voice.play": ("voice.get", {"loop": True}),
    "cue.play": ("voice.get", {"name": "hum"}),
}


def prepare(client):
    sound = client.load(constant(0.1, 0.01))
    client.call("cue.define", name="hum", layers=[{"sounds": [sound], "loop": True}] * 2)
    return sound


def make(client, maker, sound, **keys):
    given = {**MAKERS[maker][1], **keys, **({"sound": sound} if maker == "voice.play" else {})}
    return client.call(maker, **given)["handle"]


def lives(client, maker, handle):
    try:
        return client.call(MAKERS[maker][0], handle=handle).get("state") != "stopped"
    except Refused as refusal:
        assert refusal.code == "stale_handle"
        return False


def test_whatever_takes_a_lease_takes_a_group(client):
    methods = client.call("describe")["methods"]
    grouped = {name for name, method in methods.items() if "group" in method["params"]}
    assert grouped >= {*MAKERS, "capture.open"}
    assert not grouped & {"voice.set", "sound.get", "voice.get"}


def test_voices_fade_and_the_rest_plays_on(client):
    sound = client.load(constant(), group="cave")
    emitter = client.call("emitter.create", position=[-1, 0, 0], group="cave")["handle"]
    ending = {client.play(sound, loop=True, pan=-1, volume=0.5, group="cave"),
              client.play(sound, loop=True, emitter=emitter, volume=0.5)}
    client.play(sound, loop=True, pan=1, group="menu")
    before = client.render(1024)[-1]
    client.call("group.free", name="cave", fade=0.2)
    heard = client.render(RATE // 4)
    assert before[0] > 0.49 and largest_step(np.vstack([before, heard])) < 1e-3
    assert 0.05 < heard[RATE // 10, 0] < 0.45 and np.abs(heard[RATE // 5 + 1:, 0]).max() < 1e-6
    assert heard[-1, 1] == pytest.approx(0.5)
    client.call("sync")
    assert {(end["handle"], end["reason"]) for end in client.take_events("voice.ended")} == {
        (voice, "stopped") for voice in ending}


def test_a_second_free_hurries_a_fade(client):
    client.play(client.load(constant()), loop=True, group="cave")
    client.call("group.free", name="cave", fade=60)
    assert client.render(1024)[-1].all()
    client.call("group.free", name="cave")
    assert not client.render(1024)[-1].any()


def test_a_free_keeps_its_place_among_calls_that_wait(client):
    sound = client.load(constant())
    first, second = client.call("handles.lease", count=2)["handles"]
    client.notify("scene.set", hrtf=str(KEMAR))  # holds up the batch after it
    client.notify("batch", calls=[["scene.set", {"volume": 1}],
                                  ["voice.play", {"sound": sound, "handle": first, "group": "a"}]])
    client.notify("group.free", name="a")
    client.notify("voice.play", sound=sound, handle=second, group="a")
    client.skip(1024)
    assert [lives(client, "voice.play", voice) for voice in (first, second)] == [False, True]


def test_a_failed_call_and_a_load_under_way_leave_nothing(client):
    assert client.refusal("emitter.create", handle=12345, group="a").code == "stale_handle"
    assert "group" in client.refusal("emitter.create", group="x" * 64).message
    client.notify("sound.load", tone=440, seconds=60, group="a")
    client.call("group.free", name="a")
    client.call("group.free", name="never used")
    assert client.call("sound.list")["sounds"] == []


@pytest.mark.parametrize("seed", range(3))
def test_random_calls_end_exactly_the_members(daemon, seed):
    chance = random.Random(seed)
    keeper = daemon.connect(scene="shared")
    sound = prepare(keeper)
    clients = [daemon.connect(scene="shared") for _ in range(2)]
    made = {}  # handle: its maker, owner and group
    for _ in range(120):
        index, group, roll = chance.randrange(2), chance.choice("ab"), chance.random()
        client = clients[index]
        if roll < 0.8:
            maker = chance.choice(list(MAKERS))
            keys = chance.choice([{}, {"group": group}, {"group": group}])
            if maker != "record.start" and chance.random() < 0.3:
                keys["detach"] = True
            made[make(client, maker, sound, **keys)] = (
                maker, None if "detach" in keys else client, keys.get("group"))
            continue
        if roll < 0.96:
            client.call("group.free", name=group, fade=chance.choice([0, 0.005]))
            gone = {handle for handle, (_, owner, name) in made.items()
                    if name == group and owner in (client, None)}
        else:
            client.close()
            clients[index] = daemon.connect(scene="shared")
            gone = {handle for handle, (_, owner, _) in made.items() if owner is client}
        keeper.skip(RATE // 10)
        assert {handle for handle in made if not lives(keeper, made[handle][0], handle)} == gone
        made = {handle: rest for handle, rest in made.items() if handle not in gone}

"""The listener's jumps, its derived velocity, and zones that lie over one another."""
import numpy as np
import pytest

from support.audio import RATE, frequency, sine
from support.client import listener_record, record

FRAME = 768


def move(client, frame, listener, *records, **keys):
    client.call("transforms", timestamp=frame * FRAME / RATE, listener=listener_record(listener),
                data=b"".join(records), **keys)
    return client.render(FRAME)[:, 0]


@pytest.mark.parametrize("carrier", ["voice", "emitter"])
@pytest.mark.parametrize("way", ["flag", "set"])
def test_what_the_listener_carries_is_steady_through_a_teleport(client, carrier, way):
    client.call("scene.set", doppler=1)
    emitter = client.call("emitter.create", position=[0, 0, -2])["handle"]
    place = {"voice": {"position": [0, 0, -2]}, "emitter": {"emitter": emitter}}[carrier]
    voice = client.play(client.load(sine(500)), loop=True, **place)
    handle, heard = voice if carrier == "voice" else emitter, []
    for frame in range(20):
        z = -0.25 * frame + (900 if frame >= 10 else 0)
        if frame == 10 and way == "set":
            client.call("listener.set", position=[0, 0, z])
            client.call(f"{carrier}.set", handle=handle, position=[0, 0, z - 2])
        heard.append(move(client, frame, (0, 0, z), record(handle, (0, 0, z - 2)),
                          jump=frame == 10 and way == "flag"))
    heard = np.concatenate(heard)
    assert np.abs(heard - sine(500)[:len(heard)] * heard.max() * 2).max() < 0.002


@pytest.mark.parametrize("mover, hertz", [("listener", 1100), ("emitter", 1000 / 0.9)])
def test_either_ones_approach_raises_the_pitch_until_it_rests(client, mover, hertz):
    client.call("scene.set", doppler=1)
    emitter = client.call("emitter.create", position=[0, 0, -60])["handle"]
    client.play(client.load(sine(1000)), loop=True, emitter=emitter)
    heard = []
    for frame in range(24):
        way = 34.3 * frame * FRAME / RATE
        heard.append(move(client, frame, (0, 0, -way * (mover == "listener")),
                          record(emitter, (0, 0, -60 + way * (mover == "emitter")))))
    assert frequency(np.concatenate(heard[8:])) == pytest.approx(hertz, abs=3)
    client.skip(20 * FRAME)
    assert frequency(client.render(16 * FRAME)[:, 0]) == pytest.approx(1000, abs=0.5)


@pytest.mark.parametrize("mover", ["listener", "emitter"])
def test_a_position_that_is_set_is_no_speed(client, mover):
    client.call("scene.set", doppler=1)
    emitter = client.call("emitter.create", position=[0, 0, -60])["handle"]
    client.play(client.load(sine(1000)), loop=True, emitter=emitter)
    heard = []
    for frame in range(16):
        target = {"handle": emitter} if mover == "emitter" else {}
        client.call(f"{mover}.set", position=[0, 0, -30 - frame / 2], **target)
        heard.append(client.render(FRAME)[:, 0])
    assert frequency(np.concatenate(heard[4:])) == pytest.approx(1000, abs=0.5)


def test_a_higher_zone_blends_over_a_lower_one(client):
    client.call("scene.set", zones=[
        {"radius": 2, "blend_distance": 1, "priority": 5, "reverb": {"wet": 0.1}},
        {"radius": 90, "blend_distance": 1, "priority": -1, "reverb": {"wet": 0.9}},
        {"radius": 8, "blend_distance": 1, "reverb": {"wet": 0.5}},
        {"radius": 4, "blend_distance": 1, "reverb": {"wet": 1}}])
    for x, wet in (0, 0.1), (1.5, 0.3), (3, 0.5), (7.5, 0.7), (20, 0.9), (99, 0):
        client.call("listener.set", position=[x, 0, 0])
        assert client.call("scene.get")["reverb_now"]["wet"] == pytest.approx(wet)

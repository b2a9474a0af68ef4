"""The tree of buses, its effects, and reverb zones."""
import numpy as np
import pytest
from support.audio import BLOCK, RATE, db, largest_step, noise, rms, sine
from support.desk import SETTLE, decay_time, endings, level_sound, settled

CLICK = [[1.0, 1.0]]


def energy(samples):
    return np.square(samples, dtype="f8").sum()


def test_gain_is_scene_times_each_bus_times_voice(client):
    client.call("scene.set", volume=0.5)
    client.call("bus.set", name="effects", volume=0.25)
    client.call("bus.create", name="guns", parent="effects", volume=3)
    client.play(level_sound(client), bus="guns", volume=0.5, loop=True)
    assert (client.render(BLOCK) == 0.1875).all()
    client.call("bus.set", name="guns", parent="music")
    assert settled(client)[0] == 0.75
    client.call("bus.set", name="music", volume=0, fade=0.1)
    assert client.render(4800)[:4800, 0] == pytest.approx(0.75 - 0.75 * np.arange(1, 4801) / 4800,
                                                          abs=1e-5)


def test_two_buses_can_swap_places_while_they_play(client):
    client.call("bus.set", name="music", parent="effects", volume=0.5)
    client.call("bus.set", name="effects", volume=0.25)
    client.play(level_sound(client), bus="music", loop=True)
    client.skip(BLOCK)
    client.call("batch", calls=[["bus.set", {"name": "music", "parent": None}],
                                ["bus.set", {"name": "effects", "parent": "music"}]])
    assert settled(client)[0] == 0.5


def test_a_freed_bus_leaves_its_voices_and_buses_to_its_parent(client):
    client.call("bus.create", name="middle", parent="music", volume=0.5)
    client.call("bus.create", name="leaf", parent="middle")
    sound = level_sound(client)
    client.play(sound, bus="middle", loop=True)
    client.play(sound, bus="leaf", loop=True, volume=2)
    assert settled(client)[0] == 1.5
    client.call("bus.free", name="middle")
    assert (client.render(RATE // 5)[SETTLE:] == 3).all()


def test_solo_mute_and_pause_reach_down_the_tree(client):
    client.call("bus.create", name="guns", parent="effects")
    sound = level_sound(client)
    voices = [client.play(sound, bus=bus, volume=2 ** i, loop=True)
              for i, bus in enumerate(["guns", "effects", "music", "dialogue"])]
    for method, params, expected in (
        ("bus.set", {"name": "effects", "solo": True}, 3),
        ("voice.set", {"handle": voices[3], "solo": True}, 11),
        ("bus.set", {"name": "effects", "solo": False}, 8),
        ("voice.stop", {"handle": voices[3]}, 7),
        ("bus.set", {"name": "effects", "muted": True}, 4),
        ("bus.set", {"name": "effects", "muted": False, "paused": True}, 4),
        ("bus.set", {"name": "effects", "paused": False}, 7),
    ):
        client.call(method, **params)
        assert settled(client)[0] == expected, params


def test_a_bus_filters_all_under_it(client):
    client.call("bus.set", name="effects", lowpass=1000)
    client.call("bus.create", name="guns", parent="effects")
    client.play(client.load(sine(1000)), bus="guns", pan=-1)
    assert rms(client.render(9600)[4800:9600, 0]) == pytest.approx(0.25, rel=0.005)


def test_echo_repeats_after_its_voice_has_ended(client):
    client.call("bus.set", name="effects", echo={"delay": 0.05, "feedback": 0.5, "wet": 0.8})
    client.play(client.load(CLICK), bus="effects")
    output = client.render(9000)[:9000, 0]
    assert list(np.flatnonzero(output)) == [0, 2400, 4800, 7200]
    assert output[::2400] == pytest.approx([1, 0.8, 0.4, 0.2], abs=1e-4)


def test_a_bus_ducks_while_another_is_sounding(client):
    client.call("bus.set", name="music",
                duck={"by": "dialogue", "volume": 0.2, "attack": 0.1, "release": 0.2})
    client.play(level_sound(client), bus="music", loop=True)
    assert settled(client)[0] == 1
    client.play(client.load(sine(60, 0.3)), bus="dialogue", pan=1)
    music = client.render(0.6 * RATE)[:, 0]
    for seconds, gain in ((0.055, 0.6), (0.11, 0.2), (0.3, 0.2), (0.42, 0.6), (0.54, 1)):
        assert music[round(seconds * RATE)] == pytest.approx(gain, abs=0.03)
    assert largest_step(music) < 2e-4


@pytest.mark.parametrize("decay", [0.3, 2])
def test_a_reverb_outlives_its_voice_with_its_decay_and_its_inputs_energy(client, decay):
    client.call("scene.set", reverb={"decay": decay, "damping": 0, "wet": 1})
    burst = noise(0.02)
    voice = client.play(client.load(burst), reverb_send=1, pan=-1)
    output = client.render(decay * RATE).copy()
    assert endings(client) == {voice: ("finished", len(burst))}
    output[:len(burst), 0] -= burst
    assert decay_time(output) == pytest.approx(decay, rel=0.1)
    assert 10 * np.log10(energy(output) / energy(burst)) == pytest.approx(0, abs=1)


def tail(client, **properties):
    """The reverb of a click, once the last has died away."""
    client.skip(2 * RATE)
    client.play(client.load([1.0]), **properties)
    return client.render(RATE // 2)[1:]


def test_sends_come_after_distance_and_every_volume(client):
    client.call("scene.set", reverb={"decay": 0.3, "wet": 1})
    full = energy(tail(client, reverb_send=1))
    assert energy(tail(client)) < 1e-12 * full
    client.call("scene.set", volume=0.5)
    client.call("bus.set", name="music", volume=0.5)
    reduced = tail(client, reverb_send=0.5, volume=0.5, bus="music", position=[0, 0, -2],
                   attenuation="inverse")
    assert db(np.sqrt(energy(reduced) / full)) == pytest.approx(db(0.5 ** 5), abs=0.5)
    client.call("bus.set", name="music", volume=0)
    assert energy(tail(client, reverb_send=1, bus="music")) < 1e-12 * full


def test_a_send_goes_to_the_nearest_reverb_above_it(client):
    client.call("scene.set", reverb={"decay": 0.5, "damping": 0, "wet": 1})
    client.call("bus.set", name="effects", reverb={"decay": 0.25, "damping": 0, "wet": 1})
    client.call("bus.create", name="guns", parent="effects")
    assert decay_time(tail(client, reverb_send=1, bus="guns")) == pytest.approx(0.25, rel=0.1)
    assert decay_time(tail(client, reverb_send=1, bus="music")) == pytest.approx(0.5, rel=0.1)
    client.call("bus.set", name="effects", reverb={"wet": 0})
    assert decay_time(tail(client, reverb_send=1, bus="guns")) == pytest.approx(0.5, rel=0.1)


def test_zones_blend_from_their_edge_and_the_deepest_wins(client):
    client.call("scene.set", zones=[
        {"center": [0, 0, 0], "radius": 10, "blend_distance": 4,
         "reverb": {"wet": 0.8, "decay": 0.25, "damping": 0}},
        {"center": [0, 20, 0], "size": [40, 30, 40], "blend_distance": 1,
         "reverb": {"wet": 0.2, "decay": 0.5, "damping": 0}}])
    for position, wet in (([11, 0, 0], 0), ([9, 0, 0], 0.2), ([6, 0, 0], 0.8), ([0, 7, 0], 0.6),
                          ([0, 8, 0], 0.2), ([19.5, 20, 0], 0.1)):
        client.call("listener.set", position=position)
        assert client.call("scene.get")["reverb_now"]["wet"] == pytest.approx(wet, abs=1e-5)
    for position, decay in (([0, 0, 0], 0.25), ([0, 20, 0], 0.5)):
        client.call("listener.set", position=position)
        assert decay_time(tail(client, reverb_send=1)) == pytest.approx(decay, rel=0.1)
    client.call("scene.set", zones=[])
    assert energy(tail(client, reverb_send=1)) < 1e-12


@pytest.mark.parametrize("blend", [0, 2])
def test_walking_through_a_zones_edge_makes_no_step(client, blend):
    client.call("scene.set", zones=[{"radius": 5, "blend_distance": blend,
                                     "reverb": {"wet": 1, "decay": 3, "pre_delay": 0.1}}])
    client.play(client.load(sine(100)), loop=True, reverb_send=1)
    parts = []
    for x in np.abs(np.linspace(-7, 7, 80)):
        client.notify("listener.set", position=[x, 0, 0])
        parts.append(client.render(3 * BLOCK))
    output = np.concatenate(parts)
    assert np.abs(output[:, 0] - output[:, 1]).max() > 0.02
    assert largest_step(output) < 0.04 * 0.5


def test_buses_are_freed_alike_in_a_small_scene_and_a_large_one(daemon):
    heard = []
    for emitters in (0, 600):
        client = daemon.connect()
        for _ in range(emitters):
            client.notify("emitter.create")
        client.call("bus.create", name="outer", volume=0.5)
        client.call("bus.create", name="inner", parent="outer", volume=0.25)
        client.play(client.load(sine(500, 0.2)), bus="inner")
        client.skip(1024)
        client.call("bus.free", name="inner")
        client.call("bus.free", name="outer")
        heard.append(client.render(4096))
        client.call("voice.stop_all")
        client.skip(1024)
    assert np.array_equal(*heard) and rms(heard[0][-960:])[0] == pytest.approx(0.25, rel=0.01)

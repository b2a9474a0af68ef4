"""What buses and pauses do to a room's reflections and reverb, and to sound that is on its way."""
import numpy as np
import pytest

from support import rooms
from support.audio import RATE, db, largest_step, noise, rms, sine
from support.rooms import PHYSICAL, energy_db

PLACE = {"position": [2, 0.5, 1], **PHYSICAL}


def add_room(client):
    client.call("geometry.add", box={"center": [0, 0, 0], "size": [7, 3, 5]}, material="wood")


def treble_db(client):
    client.skip(RATE)
    return energy_db(rooms.band(client.render(RATE // 4), 5000, 15000))


@pytest.mark.parametrize("filtered", ["steps", "effects"])
def test_a_low_pass_reaches_the_room_of_its_own_voices_alone(client, filtered):
    client.call("bus.create", name="steps", parent="effects", volume=0.5)
    client.call("bus.set", name=filtered, lowpass=500)
    add_room(client)
    voice = client.play(client.load(noise()), loop=True, bus="steps", **PLACE)
    muffled = treble_db(client)
    client.call("voice.set", handle=voice, bus="music", volume=0.5)
    clear = treble_db(client)
    assert muffled < clear - 42
    client.call("voice.set", handle=voice, bus="steps", volume=1)
    client.call("bus.set", name=filtered, lowpass=0)
    assert treble_db(client) == pytest.approx(clear, abs=0.5)


def test_an_echo_repeats_the_room(client):
    add_room(client)
    client.call("bus.set", name="effects", echo={"delay": 1, "feedback": 0, "wet": 0.5})
    client.play(client.load(noise(0.005)), bus="effects", **PLACE)
    heard = client.render(2 * RATE)
    room, repeat = heard[240:2400], heard[RATE + 240:RATE + 2400]
    assert (rms(repeat - room / 2) < rms(room) / 50).all()


@pytest.mark.parametrize("block", [32, 256])
def test_changing_returns_does_not_click(start, block):
    client = start("--block", str(block)).connect()
    add_room(client)
    client.call("bus.create", name="steps", volume=0.5)
    voice = client.play(client.load(sine(150)), loop=True, bus="steps", **PLACE)
    client.skip(RATE // 2)
    heard = [client.render(4096)]
    for method, keys in [
            ("bus.set", {"name": "steps", "lowpass": 4000}),
            ("bus.set", {"name": "steps", "lowpass": 0}),
            ("bus.set", {"name": "steps", "echo": {"wet": 0.1}}),
            ("voice.set", {"handle": voice, "bus": "music", "volume": 0.5}),
            ("voice.set", {"handle": voice, "bus": "steps", "volume": 1}),
            ("bus.free", {"name": "steps"})]:
        client.call(method, **keys)
        heard.append(client.render(4096))
    heard = np.concatenate(heard)
    assert largest_step(heard) < 1.5 * np.abs(heard).max() * 2 * np.pi * 150 / RATE


def test_more_filtered_buses_than_returns_keep_their_level(client):
    add_room(client)
    sound, levels = client.load(noise(0.2, peak=0.01)), []
    for lowpass in 0, 18000:
        for n in range(34):
            client.call("bus.create", name=f"bus {n}", volume=0.5, lowpass=lowpass)
            client.play(sound, bus=f"bus {n}", **PLACE)
        levels.append(energy_db(rooms.band(client.render(RATE // 2)[:2400], 200, 2000)))
    assert levels[1] == pytest.approx(levels[0], abs=1)


@pytest.mark.parametrize("seconds, holder",
                         [(0.05, "bus"), (0.05, "scene"), (1, "voice"), (1, "bus")])
@pytest.mark.parametrize("pause_at", [10240, 25600])
def test_a_pause_holds_sound_that_is_on_its_way(client, seconds, holder, pause_at):
    client.call("scene.set", acoustics={"travel_time": True, "air": False})
    sound = noise(seconds)
    voice = client.play(client.load(sound), bus="effects", position=[0, 0, -171.5],
                        attenuation="none", max_distance=1000)
    target = {"voice": {"handle": voice}, "bus": {"name": "effects"}, "scene": {}}[holder]
    before = client.render(pause_at)
    client.call(f"{holder}.set", paused=True, **target)
    assert not client.render(RATE)[108:].any()
    client.call(f"{holder}.set", paused=False, **target)
    heard = np.concatenate([before, client.render(2 * RATE)])[:, 0] * np.sqrt(2)
    wanted = np.zeros(len(heard))
    wanted[RATE // 2:][:len(sound)] = sound
    wanted[pause_at:][:108] *= np.arange(1, 109) / 108
    assert np.abs(heard - wanted).max() < 1e-4


def test_a_voice_stopped_in_a_pause_takes_its_travelling_sound_along(client):
    client.call("scene.set", acoustics={"travel_time": True})
    voice = client.play(client.load(noise()), position=[0, 0, -90], attenuation="none")
    client.skip(4096)
    client.call("scene.set", paused=True)
    client.skip(4096)
    client.call("voice.stop", handle=voice)
    client.call("scene.set", paused=False)
    assert db(np.abs(client.render(RATE // 2)).max()) < -100


@pytest.mark.parametrize("spatial, block", [("hrtf", 32), ("head", 256), ("pan", 64)])
def test_pauses_at_any_frame_do_not_click_in_a_room(start, spatial, block):
    client = start("--block", str(block)).connect()
    client.call("scene.set", spatial=spatial, acoustics={"travel_time": True})
    client.call("bus.set", name="effects", echo={"delay": 0.03, "wet": 0.3})
    add_room(client)
    client.play(client.load(sine(100, 0.5)), bus="effects", **PLACE)
    gaps = np.random.default_rng(block).choice([20, 150, 700, 3001], 30)
    for n, at in enumerate(4096 + np.cumsum(gaps)):
        client.call("batch", at=int(at),
                    calls=[["bus.set", {"name": "effects", "paused": n % 2 == 0}]])
    heard = client.render(256 * 256)
    assert largest_step(heard) < 0.04 * np.abs(heard).max()

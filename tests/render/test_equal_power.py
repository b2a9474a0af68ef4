"""`fade_curve: "equal_power"`."""
import numpy as np
import pytest

from support.audio import BLOCK, RATE, constant

CURVE = {"fade_curve": "equal_power"}


def play(client, pan, **params):
    return client.play(client.load(constant(level=1)), loop=True, pan=pan, **params)


def angles(frames):
    return np.arange(1, frames + 1) / frames * np.pi / 2


@pytest.mark.parametrize("seconds", [0.01, 0.3])
@pytest.mark.parametrize("method", ["voice.stop", "voice.stop_all", "voice.set", "bus.set",
                                    "emitter.free"])
def test_a_crossfade_keeps_its_power(client, method, seconds):
    emitter = client.call("emitter.create", position=[-1, 0, 0])["handle"]
    old = play(client, -1, bus="music", emitter=emitter)
    client.skip(BLOCK)
    target = {"voice.stop": {"handle": old}, "voice.stop_all": {},
              "voice.set": {"handle": old, "volume": 0}, "bus.set": {"name": "music", "volume": 0},
              "emitter.free": {"handle": emitter}}[method]
    client.call("cue.define", name="new", sounds=[client.load(constant(level=1))], pan=1,
                fade_in=seconds, **CURVE)
    client.call("batch", at=BLOCK + 77, calls=[[method, {"fade": seconds, **CURVE, **target}],
                                               ["cue.play", {"name": "new"}]])
    frames = round(seconds * RATE)
    audio = client.render(frames + 2 * BLOCK)[77:]
    wanted = np.transpose([np.cos(angles(frames)), np.sin(angles(frames))])
    assert np.abs(audio[:frames] - wanted).max() < 0.002
    assert np.allclose(audio[frames:], [0, 1], atol=1e-6)


def test_between_two_gains_and_the_next_fade_is_straight_again(client):
    play(client, -1)
    client.skip(BLOCK)
    client.call("scene.set", volume=0.5, fade=0.16, **CURVE)
    wanted = np.hypot(np.cos(angles(7680)), 0.5 * np.sin(angles(7680)))
    assert np.abs(client.render(7680)[:, 0] - wanted).max() < 1e-4
    client.call("scene.set", volume=1, fade=0.16)
    assert client.render(7680)[3839, 0] == pytest.approx(0.75, abs=1e-4)


def test_it_stands_still_in_a_pause_and_goes_on_unheard(client):
    voice = play(client, -1, fade_in=0.32, muted=True, **CURVE)
    client.skip(3840)
    client.call("voice.set", handle=voice, paused=True)
    client.skip(5120)
    client.call("voice.set", handle=voice, paused=False, muted=False)
    assert client.render(3840)[-1, 0] == pytest.approx(0.5**0.5, abs=1e-3)
    assert '"linear" or "equal_power"' in client.refusal("voice.stop_all", fade_curve="log").message


def test_a_group_and_a_quantized_voice_cross_on_the_beat(client):
    client.call("bus.set", name="music", tempo=600)
    play(client, -1, group="level")
    client.skip(BLOCK)
    client.call("batch", at=4800, calls=[["group.free", {"name": "level", "fade": 0.1, **CURVE}]])
    play(client, 1, bus="music", quantize="beat", fade_in=0.1, **CURVE)
    audio = client.render(12000)[4800 - BLOCK:]
    assert np.abs(np.linalg.norm(audio, axis=1) - 1).max() < 0.002
    assert audio[2400] == pytest.approx(0.5**0.5, abs=0.002)


def test_two_snapshots_that_each_silence_a_bus_cross_with_no_dip(client):
    for bus, pan, weight in ("music", -1, 0), ("effects", 1, 1):
        client.call("snapshot.define", name=bus, buses={bus: {"volume": 0}})
        client.call("snapshot.set", name=bus, weight=weight)
        play(client, pan, bus=bus)
    client.skip(4 * BLOCK)
    for bus, weight in ("music", 1), ("effects", 0):
        client.call("snapshot.set", name=bus, weight=weight, fade=0.32, **CURVE)
    wanted = np.transpose([np.cos(angles(15360)), np.sin(angles(15360))])
    assert np.abs(client.render(15360) - wanted).max() < 0.002
    assert list(client.render(BLOCK)[-1]) == [0, 1]

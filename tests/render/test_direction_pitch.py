"""Direction as pitch, and curves that read where a voice is."""
import numpy as np
import pytest

from support.audio import RATE, constant, frequency, largest_step, rms, sine
from support.client import listener_record, record

BEHIND, ABOVE = [0, 0, 3], [0, 3, 0]


def pitch(client):
    client.skip(2048)
    return frequency(client.render(8192).sum(axis=1))


def shifted(semitones):
    return pytest.approx(1000 * 2 ** (semitones / 12), abs=0.1)


@pytest.mark.parametrize("mode", [{}, {"spatial": "head"}, {"spatial": "hrtf"}, {"mono": True}])
def test_pitch_follows_the_unit_direction(client, mode):
    client.call("profile.set", **mode)
    client.call("scene.set", rear_pitch=-2, height_pitch=3)
    voice = client.play(client.load(sine(1000)), loop=True)
    assert pitch(client) == shifted(0)
    client.call("voice.set", handle=voice, position=BEHIND)
    assert pitch(client) == pytest.approx(890.9, abs=0.05)
    assert "rear_pitch shifts it by -2.00" in client.call("voice.explain", handle=voice)["text"]
    random = np.random.default_rng(1)
    for position in [ABOVE, [0, 0, 0.1], [0, 0, 0], *random.uniform(-5, 5, (6, 3))]:
        client.call("voice.set", handle=voice, position=position)
        _, up, back = np.divide(position, np.linalg.norm(position) or 1)
        assert pitch(client) == shifted(-2 * max(back, 0) + 3 * up)


def test_it_turns_with_the_listener_and_the_head(client):
    client.call("scene.set", rear_pitch=-2, handedness="left")
    client.call("listener.set", forward=[1, 0, 0])
    client.play(client.load(sine(500)), loop=True, pitch=2, position=[-3, 0, 0])
    assert pitch(client) == shifted(-2)
    client.call("head.set", orientation=[0, 1, 0, 0])
    assert pitch(client) == shifted(0)


def test_a_scene_has_the_profiles_cues_until_it_sets_its_own(client):
    client.play(client.load(sine(1000)), loop=True, position=BEHIND)
    client.call("profile.set", rear_pitch=-4)
    assert pitch(client) == shifted(-4)
    client.call("scene.set", rear_pitch=0)
    assert pitch(client) == shifted(0)
    client.call("scene.set", reset=["rear_pitch"], fade=1)
    audio = client.render(RATE)[:, 0]
    assert frequency(audio[23000:25000]) == pytest.approx(890.9, abs=3)
    assert largest_step(audio) < 0.131 * np.abs(audio).max()


def test_the_profile_has_a_rear_cue(client):
    client.play(client.load(sine(4000)), loop=True, position=BEHIND)
    plain = rms(client.render(4800))
    levels = []
    for method, amount in ("profile.set", 1), ("scene.set", 0), ("scene.set", 1):
        client.call(method, rear_cue=amount)
        client.skip(2048)
        levels.append(rms(client.render(4800))[0])
    assert levels[0] == pytest.approx(levels[2]) and levels[1] == pytest.approx(plain[0])
    assert levels[0] < 0.32 * plain[0]


def define(client, sound, parameter, target, points):
    client.call("cue.define", name="beacon", sounds=[client.load(sound)], loop=True,
                attenuation="none", curves=[{"parameter": parameter, "target": target,
                                             "points": points}])


@pytest.mark.parametrize("parameter, low, high, values", [
    ("distance", 0, 10, [5, 3, 2]), ("azimuth", -180, 180, [90, -90, 180]),
    ("elevation", -90, 90, [-36.87, 0, 0])])
@pytest.mark.parametrize("on_emitter", [False, True])
def test_a_curve_follows_where_its_voice_is(client, parameter, low, high, values, on_emitter):
    def at(value):
        return pytest.approx(1000 * (1 + (value - low) / (high - low)), abs=0.2)
    define(client, sine(1000), parameter, "pitch", [[low, 1], [high, 2]])
    place = {"position": [4, -3, 0]}
    emitter = on_emitter and client.call("emitter.create", **place)["handle"]
    voice = client.call("cue.play", name="beacon", **{"emitter": emitter} if emitter else place)
    assert frequency(client.render(8192).sum(axis=1)) == at(values[0])  # from its first frame
    client.call("transforms", data=record(emitter or voice["handle"], [-3, 0, 0]))
    assert pitch(client) == at(values[1])
    client.call("transforms", listener=listener_record([-3, 0, -2]))
    assert pitch(client) == at(values[2])
    client.call("scene.set", parameters={parameter: low})
    assert pitch(client) == at(low)
    client.call("scene.set", parameters={parameter: None})
    assert pitch(client) == at(values[2])


def test_a_moving_voices_curve_is_smooth_and_does_not_cut_a_fade_short(client):
    define(client, constant(level=1), "distance", "volume", [[0, 1], [100, 0.5]])
    voice = client.call("cue.play", name="beacon", position=[-2, 0, 0])["handle"]
    audio = [client.render(1024)]
    client.call("voice.set", handle=voice, volume=0.2, fade=1.024)
    for step in range(48):
        client.call("transforms", data=record(voice, [-2 - step / 10, 0, 0]))
        audio.append(client.render(1024))
    left = np.concatenate(audio)[:, 0]
    assert left[25600] == pytest.approx(0.59, abs=0.02) and largest_step(left) < 1e-4
    assert client.render(2048)[-1, 0] == pytest.approx(0.2 * (1 - 6.7 / 200), abs=1e-4)


@pytest.mark.parametrize("layout", ["mono", "5.1"])
def test_it_works_on_any_speakers_and_in_a_room(start, layout):
    client = start("--layout", layout).connect()
    client.call("scene.set", rear_pitch=-2, quality="fast")
    client.call("geometry.add", box={"center": [0, 0, 0], "size": [9, 9, 9]}, material="carpet")
    client.play(client.load(sine(1000)), loop=True, position=BEHIND)
    client.skip(RATE // 2)
    assert pitch(client) == pytest.approx(890.9, abs=0.5)

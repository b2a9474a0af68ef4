"""Distance curves that do not fade out, bounds on gain, and the pan law."""
import itertools

import numpy as np
import pytest

from support.audio import constant, db, frequency, largest_step, sine

LARGEST_FLOAT = float(np.finfo("f4").max)


def level(client, **properties):
    """Of each speaker, for a source of 1."""
    voice = client.play(client.load(constant(0.01, 1)), loop=True, **properties)
    heard = client.render(512)[-1]
    client.call("voice.stop", handle=voice)
    client.skip(512)
    return heard


def expected_gain(curve, limits, distance, low, high, rolloff):
    if curve == "none" or (limits == "clamp" and high < low):
        return 1
    if limits == "clamp":
        distance = np.clip(distance, low, high)
    if curve == "linear":
        return max(1 - rolloff * (distance - low) / (high - low), 0) if high != low else 1
    if curve == "exponential":
        return (distance / low) ** -rolloff if distance > 0 and low > 0 else 1
    divisor = low + rolloff * (distance - low)
    return low / divisor if low > 0 and divisor > 0 else 1


@pytest.mark.parametrize("curve", ["inverse", "linear", "exponential", "none"])
def test_each_curve_and_its_edges(client, curve):
    random = np.random.default_rng(len(curve))
    one = client.load(constant(0.01, 1))
    voice = client.play(one, loop=True, position=[0, 0, 0], attenuation=curve, max_gain=4)
    client.play(one, loop=True, position=[0, 0, 500])  # a lane beside it that fades
    spans = (2, 20), (0, 20), (0, 0), (5, 5), (20, 2), (1, LARGEST_FLOAT)
    for limits, (low, high), distance in itertools.product(["clamp", "none"], spans, [0, 1, 7, 50]):
        rolloff = float(random.choice([0, 0.5, 1, 3]))
        client.call("voice.set", handle=voice, distance_limits=limits, min_distance=low,
                    max_distance=high, rolloff=rolloff, position=[0, 0, -distance])
        wanted = min(expected_gain(curve, limits, distance, low, high, rolloff), 4)
        assert np.hypot(*client.render(768)[-1]) == pytest.approx(wanted, rel=1e-4, abs=4e-5), (
            limits, low, high, distance, rolloff)


@pytest.mark.parametrize("properties, wanted", [
    (dict(source_gain=3), 1), (dict(source_gain=3, max_gain=2, volume=0.25), 0.5),
    (dict(source_gain=0, min_gain=0.25), 0.25), (dict(min_gain=0.75, max_gain=0.5), 0.5),
    (dict(source_gain=50, position=[0, 0, -100]), 0.5),
    (dict(source_gain=50, position=[0, 0, -10]), 1),
    (dict(source_gain=0.5, position=[0, 0, -10], min_gain=0.25, volume=2), 0.5)])
def test_the_bounds_hold_the_source_gain_and_not_the_volume(client, properties, wanted):
    voice = client.play(client.load(constant(0.01, 1)), loop=True, attenuation="inverse",
                        distance_limits="clamp", max_distance=1000, **properties)
    assert np.hypot(*client.render(512)[-1]) == pytest.approx(wanted, rel=1e-4)
    stages = client.call("voice.explain", handle=voice)["stages"]
    assert sum(stage["db"] for stage in stages if stage["name"] != "pan") == pytest.approx(
        db(wanted), abs=0.1)


@pytest.mark.parametrize("place", [{}, {"position": [0, 0, -1]}])
def test_the_source_gain_fades_and_never_clicks(client, place):
    voice = client.play(client.load(constant(0.01, 1)), loop=True, max_gain=2, **place)
    audio = [client.render(512)]
    client.call("voice.set", handle=voice, source_gain=0)
    audio.append(client.render(1024))
    client.call("voice.set", handle=voice, source_gain=4, fade=1)
    audio.append(rising := client.render(48000))
    assert np.hypot(*rising[12000]) == pytest.approx(1, abs=0.05)
    assert np.hypot(*rising[-1]) == pytest.approx(2) and largest_step(np.concatenate(audio)) < 0.004


def test_a_curve_that_fades_still_needs_distances_in_order(client):
    sound = client.load(constant(0.01))
    assert "above 0" in client.refusal("voice.play", sound=sound, min_distance=0).message
    assert "above 0" in client.refusal("cue.define", name="c", sounds=[sound],
                                       min_distance=0).message
    voice = client.play(sound, loop=True, distance_limits="none", min_distance=9, max_distance=3)
    assert "below" in client.refusal("voice.set", handle=voice, distance_limits="fade").message
    assert client.call("voice.get", handle=voice)["distance_limits"] == "none"


def test_the_ambisonic_pan_law(client):
    client.call("scene.set", pan_law="ambisonic")
    for position, wanted in [([0, 0, -1], [0.596, 0.596]), ([0, 0, 1], [0.404, 0.404]),
                             ([1, 0, 0], [0, 1]), ([0, 0, 0], [0.596, 0.596]),
                             ([-0.5, 0, -0.866], [0.921, 0.214])]:
        assert level(client, position=position) == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("still_air, ratio", [(False, 343 / 383), (True, 443 / 483)])
def test_the_air_that_a_relative_voice_moves_through(client, still_air, ratio):
    client.call("scene.set", doppler=1, still_air=still_air)
    client.call("listener.set", forward=[1, 0, 0], velocity=[100, 0, 0])
    client.play(client.load(sine(1000)), relative=True, position=[0, 0, -1], velocity=[0, 0, -40])
    assert frequency(client.render(8192)[1024:, 0]) == pytest.approx(1000 * ratio, abs=0.5)

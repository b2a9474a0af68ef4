"""Parameters of voices, emitters and scenes, as cues' curves read them."""
import numpy as np
import pytest
from pytest import approx
from support.audio import EACH_RATE, constant, largest_step

LINE = [{"parameter": "p", "target": "volume", "points": [[0, 0.125], [1, 1]]}]


def define(client, rate=48000):
    """A stereo cue whose left channel is the curve's value, and whose right is half of that."""
    sound = client.load(np.stack([constant(1, 1, rate), constant(1, 0.5, rate)], 1), rate)
    client.call("cue.define", name="c", sounds=[sound], loop=True, curves=LINE)


def heard(client):
    left, right = client.render(4096)[-1]
    assert right == approx(left / 2, abs=1e-5)
    return approx((left - 0.125) / 0.875, abs=1e-4)


@pytest.mark.parametrize("rate", EACH_RATE)
def test_the_voice_comes_before_the_scene_and_stereo_stays_stereo(start, rate):
    client = start("--rate", rate).connect()
    define(client, rate)
    voice = client.call("cue.play", name="c", parameters={"p": 0.5})["handle"]
    assert client.render(256)[0, 0] == approx(0.5625)
    client.call("scene.set", parameters={"p": 0.25, "q": 3})
    assert heard(client) == 0.5
    client.call("voice.set", handle=voice, parameters={"p": None, "r": 1})
    assert heard(client) == 0.25
    client.call("scene.set", parameters={"p": 1}, fade=0.5)
    out = client.render(rate // 2)[:, 0]
    assert out[rate // 4] == approx((0.34375 + 1) / 2, abs=1e-3) and largest_step(out) < 1e-4
    assert client.call("scene.get")["parameters"] == {"p": 1, "q": 3}
    assert client.call("voice.get", handle=voice)["parameters"] == {"r": 1}
    client.call("scene.set", reset=["parameters"])
    assert heard(client) == 0


def test_the_emitter_comes_between(client):
    client.call("cue.define", name="c", sounds=[client.load(constant(1, 1))], loop=True,
                curves=LINE)
    emitter = client.call("emitter.create", parameters={"p": 0})["handle"]
    client.call("scene.set", parameters={"p": 1})
    voice = client.call("cue.play", name="c", emitter=emitter)["handle"]
    for method, params, gain in [
            ("sync", {}, 0.125),
            ("voice.set", {"handle": voice, "parameters": {"p": 0.5}}, 0.5625),
            ("voice.set", {"handle": voice, "parameters": None}, 0.125),
            ("emitter.set", {"handle": emitter, "parameters": {"p": None}}, 1)]:
        client.call(method, **params)
        assert np.linalg.norm(client.render(4096)[-1]) == approx(gain, abs=1e-3)


def test_a_cue_that_is_defined_anew_still_follows_the_scene(client):
    define(client)
    client.call("cue.play", name="c")
    define(client)
    client.call("scene.set", parameters={"p": 0.75})
    assert heard(client) == 0.75


def test_a_timed_parameter_starts_on_its_frame_and_builds_on_the_calls_between(client):
    define(client)
    voice = client.call("cue.play", name="c")["handle"]
    client.call("voice.set", handle=voice, parameters={"p": 1}, at=1000)
    assert client.call("voice.get", handle=voice)["parameters"] == {}
    out = client.render(4096)[:, 0]
    assert np.flatnonzero(out != out[0])[0] in (1000, 1001) and out[-1] == approx(1)

    client.call("voice.set", handle=voice, volume=0.25, at=6000)
    client.call("voice.set", handle=voice, volume=0.5, at=6001)
    client.call("voice.set", handle=voice, parameters={"p": 0})
    assert client.render(8192)[-1, 0] == approx(0.5 * 0.125)


def test_too_many_are_refused_and_nothing_changes(client):
    define(client)
    full = {str(n): n for n in range(64)}
    voice = client.call("cue.play", name="c", parameters=full)["handle"]
    client.call("scene.set", parameters=full)
    for method, target in ("scene.set", {}), ("voice.set", {"handle": voice}):
        error = client.refusal(method, parameters={"p": 1}, volume=0.5, **target)
        assert error.code == "limit" and "64 parameters" in error.message
    assert heard(client) == 0

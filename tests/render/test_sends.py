"""A voice's direct path and its sends, with their gains and shelves."""
import json

import numpy as np
import pytest

from support.audio import RATE, constant, db, largest_step, noise, rms, sine
from support.dumps import rebuild
from support.sound_files import wav

HALF = 0.5 ** 0.5


def hum(client, **properties):
    return client.play(client.load(constant(0.01, 1)), loop=True, **properties)


def settled(client):
    return client.render(2048)[-1]


def response_db(client, **properties):
    """At 30 Hz, at the two corners, and at 20 kHz."""
    client.play(client.load(np.r_[1, np.zeros(9000)]), pan=-1, **properties)
    return db(np.abs(np.fft.rfft(client.render(9600)[:9600, 0])))[[6, 50, 1000, 4000]]


def test_each_path_has_its_own_shelves(client):
    assert response_db(client, treble_gain=0.01) == pytest.approx([0, 0, -20, -40], abs=0.1)
    assert response_db(client, bass_gain=4, dry=0.5) == pytest.approx([6, 0, -6, -6], abs=0.1)
    sends = [{"bus": "music", "bass_gain": 0.25, "gain": 0.5}]
    assert response_db(client, dry=0, treble_gain=0, sends=sends) == pytest.approx(
        [-18, -12, -6, -6], abs=0.1)


@pytest.mark.parametrize("channels, place", [(1, {"pan": 0.5}), (2, {}), (6, {}),
                                             (1, {"position": [3, 0, -4]}),
                                             (2, {"position": [-2, 0, 0]})])
def test_a_plain_send_sounds_as_the_direct_path_does(client, channels, place):
    sound = client.load(noise(0.05 * channels).reshape(-1, channels))
    client.play(sound, volume=0.5, fade_in=0.02, **place)
    direct = client.render(4096)
    client.play(sound, volume=0.5, fade_in=0.02, dry=0, sends=[{"bus": "music"}], **place)
    assert rms(direct).max() > 0.01 and np.allclose(client.render(4096), direct, atol=1e-5)


def test_a_reverb_send_gives_only_the_tail_of_its_own_bus(client):
    client.call("bus.set", name="music", reverb={"wet": 1, "decay": 0.3, "pre_delay": 0.05})
    client.call("scene.set", reverb={"wet": 1})
    burst = noise(0.02)
    client.play(client.load(burst), dry=0, sends=[{"bus": "music", "reverb": True, "gain": 0.5}])
    heard = client.render(RATE // 2)
    assert not heard[:2400].any()
    assert 10 * np.log10(np.sum(heard ** 2) / np.sum(burst ** 2)) == pytest.approx(-6, abs=1.5)


def test_a_send_meets_each_volume_once(client):
    client.call("scene.set", volume=0.5)
    client.call("bus.set", name="effects", volume=0.7)
    client.call("bus.create", name="guns", parent="effects", volume=0.3)
    client.call("bus.create", name="hall", parent="effects", volume=0.9)
    voice = hum(client, bus="guns", dry=0, pan=-1, sends=[{"bus": "hall"}])
    assert settled(client)[0] == pytest.approx(0.5 * 0.7 * 0.3 * 0.9)
    client.call("voice.set", handle=voice, sends=[{}, {"bus": "guns"}, {"bus": "music"}])
    assert settled(client)[0] == pytest.approx(3 * 0.5 * 0.7 * 0.3)


def test_falloff_is_a_share_of_the_loss(client):
    voice = hum(client, dry=0, position=[0, 0, -16], attenuation="inverse")
    for falloff, wanted in (1, 1 / 16), (0.5, 1 / 4), (0, 1):
        client.call("voice.set", handle=voice, sends=[{"falloff": falloff}])
        assert settled(client) == pytest.approx([HALF * wanted] * 2, rel=1e-4)
    client.call("voice.set", handle=voice, position=[0, 0, -500])
    assert settled(client) == pytest.approx([HALF] * 2, rel=1e-4)


@pytest.mark.parametrize("block", [32, 256])
def test_no_change_clicks(start, block):
    client, random = start("--block", str(block)).connect(), np.random.default_rng(block)
    voice = client.play(client.load(sine(50, 0.2, 0.2)), loop=True)
    audio = [client.render(512)]

    def gains(*keys):
        return {key: random.choice([0, 0.3, 1]) for key in keys}
    for step in range(60):
        client.call("bus.create", name="brief")
        sends = [{"bus": str(random.choice(["music", "dialogue", "brief"])),
                  **gains("gain", "treble_gain", "bass_gain")} for _ in range(random.integers(5))]
        client.call("voice.set", handle=voice, sends=sends, fade=random.choice([0, 0.05]),
                    **gains("dry", "treble_gain", "bass_gain"))
        audio.append(client.render(random.choice([256, 1024])))
        if step % 7 == 0:
            client.call("bus.free", name="brief")
            audio.append(client.render(256))
    assert largest_step(np.concatenate(audio)) < 0.01
    client.call("voice.set", handle=voice, sends=[], dry=1, treble_gain=1, bass_gain=1)
    assert rms(client.render(8192)[-4800:]) == pytest.approx([0.1, 0.1], rel=1e-3)


def test_sends_are_scheduled_reported_and_dropped_with_their_bus(start):
    client, copy = start().connect(), start().connect()
    client.call("bus.create", name="hall")
    voice = hum(client, dry=0, pan=-1, sends=[{"bus": "hall", "gain": 0.25}, {"gain": 0.125}])
    client.call("voice.set", handle=voice, sends=[{"bus": "hall", "gain": 0.5}], at=3000)

    def gains():
        return [send["gain"] for send in client.call("voice.get", handle=voice)["sends"]]
    rebuild(client, copy)
    assert gains() == [0.25, 0.125] and settled(client)[0] == settled(copy)[0] == 0.375
    assert settled(client)[0] == settled(copy)[0] == 0.5 and gains() == [0.5]
    assert 'bus "hall"' in client.call("voice.explain", handle=voice)["text"]
    assert client.refusal("voice.set", handle=voice, sends=[{"bus": "none"}]).code == "not_found"
    assert client.refusal("voice.set", handle=voice, sends=[{}] * 5).code in ("invalid", "limit")
    client.call("bus.free", name="hall")
    assert settled(client)[0] == 0 and gains() == []


def test_a_bank_gives_a_cue_its_sends(client, tmp_path):
    (tmp_path / "hum.wav").write_bytes(wav(constant(0.2)))
    cue = {"sounds": ["hum.wav"], "dry": 0, "pan": -1, "sends": [{"bus": "hall", "gain": 0.5}]}
    bank = tmp_path / "bank.json"
    bank.write_text(json.dumps({"version": 2, "cues": {"hum": cue}}))
    assert "sends[0].bus" in client.refusal("bank.load", path=str(bank)).message
    client.call("bus.create", name="hall")
    client.call("bank.load", path=str(bank))
    client.call("cue.play", name="hum")
    assert settled(client)[0] == pytest.approx(0.25, abs=1e-3)

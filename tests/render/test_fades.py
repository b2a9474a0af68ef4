"""`fade` on every value that can glide, and what a stop does to fades that are under way."""
import numpy as np
import pytest

from support.audio import BLOCK, RATE, constant, db, frequency, rms, sine

SECOND = 188 * BLOCK
FADE = SECOND / RATE
WINDOW = 8 * BLOCK


def level_at(heard, share):
    """In dB, around `share` of the way through a fade."""
    start = round(share * SECOND) - WINDOW // 2
    return db(np.linalg.norm(rms(heard[start:start + WINDOW])))


def settled_level(client):
    client.skip(2 * WINDOW)
    return db(np.linalg.norm(rms(client.render(WINDOW))))


@pytest.mark.parametrize("key, first, halfway, last", [
    ("lowpass", 0, 2000, 200), ("lowpass", 200, 2000, 0), ("occlusion", 0, 0.5, 1),
    ("min_gain", 0, 0.4, 0.8), ("min_distance", 1, 3, 5), ("max_distance", 30, 20, 10),
    ("rolloff", 0, 1, 2), ("size", [0, 0, 0], [0, 0, 6], [0, 0, 12]),
    ("cone", *({"inner": 20, "outer": 40, "outer_gain": gain} for gain in (1, 0.5, 0)))])
def test_a_voices_value_passes_through_the_middle(client, key, first, halfway, last):
    voice = client.play(client.load(sine(3000)), loop=True, position=[0, 0, -8],
                        direction=[0, 0, -1], **{key: halfway})
    wanted = settled_level(client)
    client.call("voice.set", handle=voice, **{key: first})
    client.skip(WINDOW)
    client.call("voice.set", handle=voice, fade=FADE, **{key: last})
    assert level_at(client.render(SECOND), 0.5) == pytest.approx(wanted, abs=0.7)
    arrived = settled_level(client)
    client.call("voice.set", handle=voice, **{key: last})
    assert arrived == pytest.approx(settled_level(client), abs=0.01)


@pytest.mark.parametrize("noun, first, halfway, last", [
    ("bus", *({"lowpass": hertz} for hertz in (0, 2000, 200))),
    ("bus", *({"echo": {"delay": 0.01, "feedback": 0, "wet": wet}} for wet in (0, 0.5, 1))),
    ("bus", *({"duck": {"by": "dialogue", "volume": volume}} for volume in (0.9, 0.5, 0.1))),
    ("emitter", *({"occlusion": occlusion} for occlusion in (0, 0.5, 1))),
    ("scene", *({"rear_cue": cue} for cue in (0, 0.5, 1)))])
def test_other_values_pass_through_the_middle(client, noun, first, halfway, last):
    emitter = client.call("emitter.create", position=[0, 0, 1])["handle"]
    target = {"bus": {"name": "effects"}, "emitter": {"handle": emitter}, "scene": {}}[noun]
    client.play(client.load(sine(3000)), loop=True, emitter=emitter, bus="effects")
    client.play(client.load(sine(3000, peak=0.003)), loop=True, bus="dialogue")
    client.call(f"{noun}.set", **target, **halfway)
    client.skip(WINDOW)
    wanted = settled_level(client)
    client.call(f"{noun}.set", **target, **first)
    client.skip(SECOND)
    client.call(f"{noun}.set", **target, **last, fade=FADE)
    assert level_at(client.render(SECOND), 0.5) == pytest.approx(wanted, abs=0.5)


@pytest.mark.parametrize("what", ["send", "scene", "bus", "zones"])
def test_a_reverb_fades_in_evenly(client, what):
    """The voice is panned left, so the right channel has the reverb alone."""
    reverb = {"wet": 1, "decay": 0.05, "damping": 0}
    sound = np.random.default_rng(1).uniform(-0.3, 0.3, RATE).astype("f4")
    voice = client.play(client.load(sound), loop=True, pan=-1, bus="music",
                        reverb_send=int(what != "send"))
    if what == "send":
        client.call("scene.set", reverb=reverb)
    client.skip(WINDOW)
    method, keys = {
        "send": ("voice.set", {"handle": voice, "reverb_send": 1}),
        "scene": ("scene.set", {"reverb": reverb}),
        "bus": ("bus.set", {"name": "music", "reverb": reverb}),
        "zones": ("scene.set", {"zones": [{"radius": 9, "reverb": reverb}]})}[what]
    client.call(method, fade=FADE, **keys)
    tail = client.render(2 * SECOND)[:, 1:]
    assert level_at(tail, 0.5) - level_at(tail, 1.5) == pytest.approx(-6, abs=1.5)


@pytest.mark.parametrize("noun", ["scene", "voice"])
def test_doppler_fades(client, noun):
    client.call("scene.set", doppler=1)
    voice = client.play(client.load(sine(1000)), loop=True, position=[0, 0, -1],
                        velocity=[0, 0, -34.3])
    client.skip(BLOCK)
    client.call(f"{noun}.set", doppler=0, fade=FADE, **{"handle": voice} if noun == "voice" else {})
    middle = client.render(SECOND)[SECOND // 2 - 2048:SECOND // 2 + 2048, 0]
    assert frequency(middle) == pytest.approx(1000 / 1.05, abs=4)


def test_a_pause_holds_a_filters_fade_and_a_set_ends_it(client):
    voice = client.play(client.load(sine(3000)), loop=True)
    clear = settled_level(client)
    client.call("voice.set", handle=voice, lowpass=100, fade=FADE, paused=True)
    client.skip(2 * SECOND)
    client.call("voice.set", handle=voice, paused=False)
    assert settled_level(client) == pytest.approx(clear, abs=0.2)
    client.call("voice.set", handle=voice, lowpass=0)
    client.skip(SECOND)
    assert settled_level(client) == pytest.approx(clear, abs=0.01)


@pytest.mark.parametrize("start_with, change, frames", [
    ({"fade_in": 3}, {}, 4096), ({"volume": 0.1}, {"volume": 4, "fade": 1}, 4096),
    ({"occlusion": 1}, {"occlusion": 0, "fade": 0.5}, 4096),
    ({"position": [0, 0, -50]}, {"min_gain": 1, "fade": 0.5}, 4096),
    ({"muted": True}, {"muted": False}, BLOCK)])
def test_a_stop_never_makes_a_voice_louder(client, start_with, change, frames):
    voice = client.play(client.load(constant()), loop=True, **start_with)
    client.skip(4096)
    client.call("voice.set", handle=voice, **change)
    before = client.render(frames)[-1, 0]
    client.call("voice.stop", handle=voice, fade=1)
    heard = client.render(SECOND + BLOCK)[:, 0]
    assert heard.max() < before * 1.1 and heard[SECOND // 2] > before * 0.45 and heard[-1] == 0


@pytest.mark.parametrize("spatial, properties", [
    ("pan", {"position": [2, 0, -1], "reverb_send": 0.5}), ("pan", {"pan": 0.3}),
    ("pan", {"position": [2, 0, -1], "lowpass": 900}), ("hrtf", {"position": [2, 0, -1]})])
def test_a_fade_is_the_same_whether_or_not_the_voice_has_more_to_do(client, spatial, properties):
    client.call("scene.set", spatial=spatial, reverb={"wet": 0})
    sound, heard, volumes = client.load(sine(700)), [], []
    for has_more in False, True:
        client.skip(WINDOW)
        voice = client.play(sound, loop=True, fade_in=0.03, **properties)
        if has_more:
            client.call("voice.set", handle=voice, pitch=2, at=100 * RATE)
        parts = [client.render(WINDOW)]
        client.call("voice.set", handle=voice, volume=0.25, fade=0.06)
        parts.append(client.render(WINDOW))
        volumes.append(client.call("voice.explain", handle=voice)["text"])
        parts.append(client.render(WINDOW))
        client.call("voice.stop", handle=voice, fade=0.05)
        heard.append(np.concatenate([*parts, client.render(2 * WINDOW)]))
    assert np.abs(heard[0]).max() > 0.05 and not heard[0][-BLOCK:].any()
    assert np.abs(heard[0] - heard[1]).max() < 1e-5
    assert volumes[0].split(maxsplit=2)[2] == volumes[1].split(maxsplit=2)[2]


def test_a_stop_halts_a_high_pass_that_is_opening(client):
    voice = client.play(client.load(sine(750)), loop=True, highpass=8000)
    client.skip(4096)
    client.call("voice.set", handle=voice, highpass=0, fade=0.5)
    before = client.render(1024)[-BLOCK:].max()
    client.call("voice.stop", handle=voice, fade=1)
    assert before * 0.9 < client.render(SECOND // 2).max() < before * 1.1

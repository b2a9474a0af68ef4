"""libpinna's calls, through a C game and the real daemon."""
import json

import numpy as np
import pytest

from support.audio import RATE, constant, frequency, rms, sine
from support.card import Card
from support.client import PATIENCE, eventually
from support.daemon import BUILD
from support.sound_files import wav

EVERYTHING = dict(
    loop=True, paused=True, muted=True, solo=True, relative=True, loop_start=0.25, loop_end=0.5,
    bus="steps", priority=-3, volume=0, pan=-0.5, pitch=pytest.approx(0.01), lowpass=800,
    occlusion=0.25, reverb_send=0.75, use_geometry=False, position=[1, 2, 3], velocity=[4, 5, 6],
    direction=[0, 1, 0], size=[7, 8, 9], cone=dict(inner=30, outer=90, outer_gain=0.5),
    attenuation="inverse", min_distance=2, max_distance=50, rolloff=3, min_gain=0.125, doppler=2,
    highpass=70, spread=0.5, size_spreads=True, near_distance=3)


def assert_holds(found, **wanted):
    assert {key: found[key] for key in wanted} == wanted


def test_every_option_and_setter_reaches_the_daemon(sandbox, daemon):
    game = sandbox.use(daemon).game("settings")
    played, changed, plain, emitter = game.wait("set")
    call = daemon.connect(scene="game").call
    assert_holds(call("voice.get", handle=played), **EVERYTHING, tag="everything", seconds=0.125)
    assert_holds(call("voice.get", handle=changed), **EVERYTHING)
    assert_holds(call("voice.get", handle=plain), position=None, volume=1, bus=None)
    assert_holds(call("emitter.get", handle=emitter), position=[1, 2, 3], velocity=[4, 5, 6],
                 direction=[0, 1, 0], occlusion=0.5, parameters={"rpm": 900}, voices=1)
    *others, steps = call("bus.list")["buses"]
    assert len(others) == 3
    assert_holds(steps, parent="effects", volume=0.5, muted=True, solo=True, paused=True,
                 lowpass=500, highpass=50,
                 echo=dict(delay=0.5, feedback=0.25, wet=0.75, dry=1, damping=0, tap=0, spread=0),
                 duck=dict(by="dialogue", volume=0.5, attack=0.125, hold=0.75, release=2),
                 duck_scenes=dict(volume=1, attack=1, hold=2, release=3))
    scene = call("scene.get")
    notch = dict(type="eq", shape="notch", frequency=1000, gain_db=0, q=2)
    assert scene["effects"] == steps["effects"][:1] == [notch]
    for effect, keys in zip(steps["effects"][1:],
                            [{"sidechain": "dialogue"}, {"waveform": "triangle"},
                             {"dry": 0.5}], strict=True):
        assert_holds(effect, **keys)
    assert_holds(scene, volume=0.5, paused=True, max_voices=77, quality="fast", doppler=2,
                 speed_of_sound=1500, meters_per_unit=0.25, handedness="left", spatial="head",
                 head_radius=0.125, rear_cue=0.75)
    for reverb in steps["reverb"], scene["reverb"], scene["zones"][0]["reverb"]:
        assert_holds(reverb, wet=0.25, decay=2, width=1, damping=0.5, preset=None)
    assert_holds(scene["zones"][1], size=[1, 2, 3], center=[9, 0, 0], priority=2)
    assert_holds(scene["acoustics"], model="walls", order=1, air=False, rays=2048)
    assert call("listener.get") == dict(position=[1, 2, 3], forward=[1, 0, 0], up=[0, 0, 1],
                                        velocity=[4, 5, 6])
    assert_holds(call("profile.get"), balance=0.5, spatial="head", ceiling=-6, mono=False)
    game.finish()


@pytest.mark.parametrize("scenario", [
    "flat", "events", "sounds", "world", "any_call", "leases", "moves", "threads", "versions",
    "chat", "groups", "playlists", "paths", "speech"])
def test_what_a_game_checks_for_itself(sandbox, start, scenario):
    (sandbox.folder / "door.wav").write_bytes(wav(sine(440, 0.1)))
    bank = {"version": 1, "cues": {"door": {"sounds": ["door.wav"]}}}
    (sandbox.folder / "bank.json").write_text(json.dumps(bank))
    sandbox.use(start("--limit", f"message_bytes={2**20}")).game(scenario).finish()


def test_parameters_snapshots_and_musical_time(sandbox, daemon):
    (sandbox.folder / "hum.wav").write_bytes(wav(sine(750, 1)))
    curve = {"parameter": "p", "target": "volume", "points": [[0, 0], [1, 1]]}
    cue = {"sounds": ["hum.wav"], "bus": "music", "loop": True, "curves": [curve]}
    (sandbox.folder / "desk.json").write_text(json.dumps({"version": 2, "cues": {"hum": cue}}))
    sandbox.use(daemon).game("desk").finish()


@pytest.fixture
def card(sandbox, start):
    """With a daemon that plays on it."""
    made = Card()
    try:
        sandbox.use(start("--latency", 0.06, clock="device", env=made.env))
        yield made
    finally:
        made.close()


def test_devices_and_the_microphone(sandbox, card):
    game = sandbox.game("devices")
    game.wait("listening")
    card.speak(constant(5, 0.25))
    game.finish()


def test_the_example_game_is_heard_from_the_card_moving_from_left_to_right(sandbox, card):
    ear = card.listen("speakers")
    assert sandbox.spawn(BUILD / "tools/demos/pinna-example", 1.5).wait(PATIENCE) == 0
    eventually(lambda: ear.heard().any())
    ear.wait_for_silence()
    heard = ear.heard()
    heard = heard[heard.any(axis=1)]  # without the gaps of a loaded machine
    parts = np.array_split(heard, len(heard) // (RATE // 10))
    assert np.median([frequency(part.sum(axis=1)) for part in parts]) == pytest.approx(440, abs=2)
    left, middle, right = (np.divide(*rms(part)[::-1]) for part in np.array_split(heard, 3))
    assert left < 0.6 and right > 1 / 0.6 and left < middle < right

"""The audio thread uses no heap, takes no lock and makes no system call: see watch.c."""
import re
import subprocess
import time
import wave

import numpy as np
import pytest
from support.audio import noise
from support.client import PATIENCE, eventually, listener_record, record
from support.daemon import BUILD, private_environment

pytestmark = pytest.mark.unsanitized

WATCHED = BUILD / "tests/realtime/pinnad-watched"
IN_PLACE_OF_PINNAD = ("sh", "-c", 'shift; exec "$0" "$@"', WATCHED)


@pytest.mark.parametrize("offence, verdict", [
    ("heap", "used the heap"), ("lock", "took a lock"), ("system", "made a system call")])
def test_the_watch_catches_each_offence(tmp_path, offence, verdict):
    result = subprocess.run([WATCHED, "--clock", "null", "--socket", tmp_path / "s"], text=True,
                            env={**private_environment(tmp_path), "PINNA_WATCH_OFFEND": offence},
                            capture_output=True, timeout=PATIENCE)
    assert result.returncode == 86 and verdict in result.stderr


def let_it_play(client, frames=1500):
    until = client.call("sync")["time"] + frames
    while client.call("sync")["time"] < until:
        time.sleep(0.005)


def effect_types(client):
    """All that the daemon has, from its answer to one that it lacks."""
    message = client.refusal("scene.set", effects=[{"type": ""}]).message
    return re.findall(r'"(\w+)"', message)


def start_voices(client, folder):
    with wave.open(str(folder / "music.wav"), "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes((noise(1) * 30000).astype("<i2").tobytes())
    stream = client.call("sound.load", path=str(folder / "music.wav"), stream=True)["handle"]
    feed = client.call("feed.open", rate=22050, channels=1)["handle"]
    client.call("feed.write", handle=feed, pcm=noise(0.1).tobytes())
    chat = client.call("feed.open", latency=0.01, buffer=0.02)["handle"]
    client.play(chat, fade_in=0.1, fade_curve="equal_power")
    for _ in range(2):  # the second finds it full, and clears it
        client.call("feed.write", handle=chat, pcm=noise(0.02).tobytes())
    mono, surround = client.load(noise(0.05), 44100), client.load(noise(0.06).reshape(-1, 6))
    emitter = client.call("emitter.create", position=[1, 0, 1], occlusion=0.2)["handle"]
    voices = [client.play(sound, loop=True, reverb_send=0.5, **more) for sound, more in (
        (stream, {"bus": "music", "loop_end": 0.05}), (feed, {"bus": "dialogue"}),
        (surround, {"pan": 0.5, "pitch": 3}), (mono, {"emitter": emitter, "bus": "guns"}),
        (mono, {"position": [0, 0, 500]}), (stream, {"position": [0, 0, -7], "lowpass": 900}),
        (mono, {"position": [2, 0, 0], "size": [1, 1, 1], "attenuation": "exponential",
                "direction": [0, 1, 0], "cone": {"inner": 20, "outer": 200}}))]
    leader = client.play(mono, delay=0.01, fade_in=0.01, offset=0.01, position=[1, 1, 1])
    client.play(mono, after=leader)
    playlist = client.call("playlist.create", sounds=[mono, mono])["handle"]
    client.play(playlist, loop=True, treble_gain=0.1, distance_limits="clamp", position=[0, 3, 0],
                sends=[{"bus": "guns", "bass_gain": 2}, {"reverb": True, "falloff": 0}])
    client.call("playlist.trim", handle=playlist, count=1)
    return voices, emitter


@pytest.mark.parametrize("layout", ["stereo", "5.1"])
def test_every_feature_is_real_time_safe(start, layout):
    daemon = start("--layout", layout, clock="null", limiter=True, wrapper=IN_PLACE_OF_PINNAD)
    client = daemon.connect()
    client.call("record.start", path=str(daemon.folder / "all.wav"), source="output")
    taping = client.call("record.start", path=str(daemon.folder / "scene.wav"), source="scene")
    client.call("scene.set", doppler=1, rear_cue=0.5, rear_pitch=-2, pan=0.1, reverb={"wet": 0.3},
                zones=[{"radius": 3, "reverb": {"wet": 1, "decay": 2}}])
    client.call("bus.create", name="guns", parent="effects", lowpass=2000, reverb={"wet": 0.5},
                echo={"wet": 0.5, "delay": 0.01})
    client.call("bus.set", name="music", duck={"by": ["dialogue"]}, duck_scenes={}, volume=16)
    voices, emitter = start_voices(client, daemon.folder)
    chain = [{"type": "eq", "gain_db": 3}, {"type": "compressor", "sidechain": "dialogue"},
             {"type": "drive"}, {"type": "chorus", "feedback": 0.5},
             {"type": "convolution", "sound": client.load(noise(0.3, 0.01), 44100), "dry": 1}]
    client.call("bus.set", name="guns", effects=chain, highpass=100)
    assert {effect["type"] for effect in chain} == set(effect_types(client))
    part = {"volume": 0.8, "pitch": 0.9, "lowpass": 5000, "highpass": 60}
    client.call("snapshot.define", name="dive", buses={"guns": part},
                scene={**part, "reverb": {"wet": 1}})
    wall = {"box": {"center": [0, 0, -4], "size": [3, 3, 0.2]}, "material": "concrete"}
    client.call("geometry.add", box={"center": [0, 0, 0], "size": [20, 6, 20]}, material="wood")
    steps = [
        ("geometry.add", wall), ("scene.set", {"spatial": "head"}),
        ("scene.set", {"spatial": "hrtf"}), ("head.set", {"orientation": [0, 0.6, 0, 0.8]}),
        ("voice.seek", {"handle": voices[0], "seconds": 0.3}),
        ("voice.set", {"handle": voices[3], "bus": "music", "pitch": 2, "fade": 0.02}),
        ("profile.set", {"mono": True, "balance": 0.2, "ceiling": -6, "keep_awake": True}),
        ("scene.set", {"quality": "fast", "acoustics": {"model": "walls"}, "zones": []}),
        ("bus.set", {"name": "guns", "parent": "music", "solo": True}),
        ("scene.set", {"paused": True}), ("scene.set", {"paused": False, "spatial": "pan"}),
        ("bus.set", {"name": "guns", "effects": [{"type": "eq"}, *chain[1:]], "fade": 0.02}),
        ("scene.set", {"effects": chain[::-1]}), ("scene.set", {"effects": chain[2:]}),
        ("voice.set", {"handle": voices[0], "highpass": 500, "fade": 0.01}),
        ("voice.set",
         {"handle": voices[5], "spread": 0.5, "size": [9, 9, 9], "size_spreads": True}),
        ("snapshot.set", {"name": "dive", "weight": 1, "fade": 0.02}),
        ("snapshot.define", {"name": "dive", "buses": {"guns": {"volume": 0.5}}}),
        ("bus.set", {"name": "music", "tempo": 1000, "beat_events": True, "pitch": 1.5}),
        ("voice.play",
         {"sound": chain[4]["sound"], "bus": "music", "quantize": 0.25, "sync_with": voices[0]}),
        ("voice.seek", {"handle": voices[0], "seconds": 0.01, "quantize": 0.25}),
        ("bus.set", {"name": "guns", "echo": {"tap": 0.005, "damping": 0.5}, "reverb": {
            "early_gain": 1, "treble_decay": 0.5, "echo_depth": 1, "modulation_depth": 1}}),
        ("bus.free", {"name": "guns"}), ("snapshot.free", {"name": "dive"}),
        ("emitter.free", {"handle": emitter}),
        ("record.stop", {"handle": taping["handle"]}),
        ("voice.stop", {"handle": voices[2], "fade": 0.01}),
    ]
    for index, (method, params) in enumerate(steps):
        client.call(method, **params)
        client.notify("transforms", data=record(emitter, (np.sin(index), 0, 2)),
                      listener=listener_record((index / 5, 0, 0)))
        at = client.call("sync")["time"] + 700
        client.call("voice.set", handle=voices[6], volume=1 / (1 + index), at=at)
        let_it_play(client)
        assert client.call("stats")["peak"] > 0.01
    client.call("scene.free")
    let_it_play(client, 4000)
    assert "audio thread" not in daemon.log


def test_shedding_a_chain_is_real_time_safe(start):
    client = start(clock="null", wrapper=IN_PLACE_OF_PINNAD,
                   env={"PINNA_WATCH_LOAD": "1.5"}).connect()
    hall = {"type": "convolution", "sound": client.load(noise(2, 0.001))}
    client.call("bus.set", name="music", effects=[hall] * 16)
    client.play(client.load(noise(0.05)), bus="music", loop=True)
    eventually(lambda: client.call("stats")["scene_costs"][0]["shed_buses"] == 1)


def test_shedding_is_real_time_safe_and_stats_tells_of_it(start):
    client = start(clock="null", wrapper=IN_PLACE_OF_PINNAD,
                   env={"PINNA_WATCH_LOAD": "1.5"}).connect()
    sound = client.load(noise(0.05))
    beacon = client.play(sound, loop=True, volume=0.001, priority=1)
    for _ in range(99):
        client.play(sound, loop=True, volume=0.01)
    eventually(lambda: [client.call("stats")[key] for key in ("audible", "shed")] == [32, 68])
    assert client.call("voice.get", handle=beacon)["audible"]

"""pinnactl trace and replay."""
import json
import shutil

import msgpack
import numpy as np
import pytest

from support.audio import RATE, noise, sine
from support.client import PATIENCE, eventually, record
from support.daemon import BUILD, ROOT
from support.sound_files import wav
from support.traces import begin_trace, end_trace, replay


def write_trace(sandbox, *records, **header):
    header = {"format": "pinna-trace", "version": 1, "rate": RATE, "block": 256, "channels": 2,
              "time": 0, **header}
    (sandbox.folder / "game.trace").write_bytes(b"".join(map(msgpack.packb, [header, *records])))


@pytest.mark.sweep
def test_phone_replays_to_the_bytes_of_the_original(sandbox, start):
    daemon = start(limiter=True)
    tracer = begin_trace(sandbox.use(daemon), "phone")
    phone = sandbox.spawn(BUILD / "tools/demos/games/pinna-phone", "--server", daemon.socket,
                          "--scene", "phone", "--seed", 1, "--spatial", "hrtf", "--script", "-",
                          "--audio", "audio")
    script = "clap\nmodel\nback 4\nmodel\nforward 15\nright 6\nforward 7\nclap\nleft 2\n"
    assert "Level 2" in phone.communicate(script, PATIENCE)[0]
    end_trace(tracer)
    original = np.fromfile(sandbox.folder / "audio", "<f4").reshape(-1, 2)
    assert len(original) > RATE and np.abs(original).max() > 0.01
    for _ in range(2):
        assert replay(sandbox).tobytes() == original.tobytes()


@pytest.mark.parametrize("traced_from_the_start", [False, True])
def test_a_trace_carries_the_whole_desk(sandbox, daemon, traced_from_the_start):
    game = daemon.connect(scene="game")
    assets = shutil.copytree(ROOT / "tests/formats/v2", sandbox.folder / "assets")
    if traced_from_the_start:
        tracer = begin_trace(sandbox.use(daemon), "game")
    game.call("bank.load", path=str(assets / "bank.json"))
    game.call("snapshot.set", name="underwater", weight=0.5)
    if not traced_from_the_start:
        tracer = begin_trace(sandbox.use(daemon), "game")
    game.call("snapshot.define", name="far", scene={"volume": 0.5, "lowpass": 500})
    game.call("snapshot.set", name="far", weight=1, fade=0.1)
    game.call("scene.set", parameters={"danger": 1})
    game.call("cue.play", name="theme")
    game.call("cue.play", name="river", bus="radio")
    original = game.render(8192)
    assert "far  weight 1\n" in sandbox.run("--scene", "game", "snapshots")
    game.call("scene.free")
    end_trace(tracer)
    shutil.rmtree(assets)
    assert np.abs(original).max() > 0.1 and np.array_equal(replay(sandbox)[:8192], original)


@pytest.mark.parametrize("bank_comes_first", [False, True])
def test_a_trace_carries_its_files_and_outlives_being_cut(sandbox, start, bank_comes_first):
    assets = sandbox.folder / "assets"
    assets.mkdir()
    (assets / "hum.wav").write_bytes(wav(sine(200, 0.1)))
    (assets / "hiss.wav").write_bytes(wav(noise(0.05)))
    (assets / "bank.json").write_text(json.dumps({"version": 1, "cues": {
        "step": {"sounds": ["hiss.wav", ".\\hum.wav"], "pitch": [0.5, 2], "seed": 4}}}))
    daemon = start("--rate", 44100, "--layout", "quad", "--block", 128)
    game = daemon.connect(scene="game")
    game.call("profile.set", balance=0.5)
    game.skip(1024)
    hum = game.call("sound.load", path=str(assets / "hum.wav"))["handle"]
    game.call("bus.set", name="music", volume=0.5)

    if bank_comes_first:
        game.call("bank.load", path=str(assets / "bank.json"))
    tracer = begin_trace(sandbox.use(daemon), "game")
    if not bank_comes_first:
        game.call("bank.load", path=str(assets / "bank.json"))
    made = game.call("batch", at=1300, calls=[["stats", {}], ["voice.play", dict(
        sound=hum, loop=True, bus="music", position=[1, 0, 0])]])["results"][1][1]["handle"]
    parts = []
    for step in range(20):
        game.call("cue.play", name="step", at=1100 + 1024 * step)
        game.notify("transforms", data=record(made, position=[1 - step / 10, 0, 1]))
        parts.append(game.render(1024))
    game.close()
    onlooker = daemon.connect()
    eventually(lambda: onlooker.call("stats")["clients"] == 2)
    original = np.concatenate([*parts, onlooker.render(4096)])
    end_trace(tracer)
    shutil.rmtree(assets)

    whole = replay(sandbox)
    assert np.array_equal(whole[:20480], original[:20480]) and whole.shape == original.shape
    assert not whole[-2048:].any(), "its voices ended with the game"
    trace = (sandbox.folder / "game.trace").read_bytes()
    (sandbox.folder / "cut.trace").write_bytes(trace[:trace.rindex(b"transforms") - 1000])
    cut = replay(sandbox, "cut.trace")
    assert 4096 < len(cut) < 20480 and np.array_equal(cut, original[:len(cut)])
    assert not list(sandbox.folder.glob("pinna-replay-*"))


def test_a_chat_over_a_beacon_replays_to_the_bytes_of_the_original(sandbox, daemon):
    game = daemon.connect(scene="game")
    game.call("profile.set", rear_pitch=-2)
    tracer = begin_trace(sandbox.use(daemon), "game")
    game.call("bus.set", name="music", pan=0.5, duck={"by": ["dialogue"], "hold": 0.02})
    game.call("cue.define", name="beacon", sounds=[game.load(sine(500))], bus="music", curves=[
        {"parameter": "azimuth", "target": "pitch", "points": [[-180, 0.5], [180, 2]]}])
    beacon = game.call("cue.play", name="beacon", position=[1, 0, 1], fade_in=0.1,
                       fade_curve="equal_power")["handle"]
    feed = game.call("feed.open", latency=0.03)["handle"]
    game.play(feed, bus="dialogue")
    parts = []
    for step in range(16):
        game.call("feed.write", handle=feed, pcm=noise(0.025, seed=step).tobytes())
        game.call("transforms", data=record(beacon, position=[1 - step / 5, 0, 1]))
        if step == 8:
            game.call("feed.clear", handle=feed)
        parts.append(game.render(1024))
    end_trace(tracer)
    assert np.array_equal(replay(sandbox), np.concatenate(parts))


def test_a_trace_ends_with_a_private_scene(sandbox, daemon):
    game = daemon.connect()
    tracer = begin_trace(sandbox.use(daemon), game.info["scene"])
    game.close()
    assert tracer.wait(PATIENCE) == 0


def test_a_replay_is_heard_and_reaches_nothing_outside_its_scene(sandbox, start):
    daemon = start(clock="null")
    other = daemon.connect(scene="other")
    recording = other.call("record.start", max_seconds=100)["handle"]
    planted = {"path": str(sandbox.folder / "planted.wav")}
    write_trace(sandbox, dict(time=9000, method="sound.load", params={"tone": 375}, handle=5),
                dict(time=9000, method="voice.play", params={"sound": 5, "pan": 1, "at": 9100}),
                dict(time=9000, method="sound.save", params={"handle": 5, **planted}),
                dict(time=9000, method="batch", params={"calls": [["shutdown", {}]]}),
                dict(time=9000, method="scene.set", params={"scene": "other", "max_voices": 7}),
                dict(time=9000, method="bus.set",
                     params={"name": "music", "duck_scenes": {"volume": 0, "release": 60}}),
                dict(time=9000, method="voice.play",
                     params={"sound": 5, "pan": -1, "bus": "music"}),
                dict(time=19000, end=True), time=9000)
    sandbox.use(daemon).run("replay", "game.trace")
    heard = np.frombuffer(other.call("record.stop", handle=recording)["pcm"], "<f4")
    assert heard[1::2].max() == pytest.approx(0.5, abs=0.01)
    assert other.call("scene.get")["max_voices"] == 1024
    assert other.call("stats")["scene_ducked"] == 1
    assert not (sandbox.folder / "planted.wav").exists()


def test_what_is_no_trace_of_this_version_is_refused(sandbox):
    write_trace(sandbox, version=2)
    assert "version 2" in sandbox.run("replay", "game.trace", status=1)
    assert "not a trace" in sandbox.run("replay", "noted-pinnad", status=1)
    assert "empty" in sandbox.run("replay", "pids", status=1)
    assert "not a file" in sandbox.run("replay", ".", status=1)

"""What a shell script needs of pinnactl: waiting, buses, groups, and a game's scene by its name."""
import signal

import numpy as np
import pytest

from support.audio import RATE, constant
from support.client import PATIENCE, eventually
from support.daemon import PINNACTL
from support.programs import read_wav
from support.sound_files import wav


@pytest.fixture
def shell(sandbox, daemon):
    (sandbox.folder / "hum.wav").write_bytes(wav(constant(0.1)))
    return sandbox.use(daemon)


def level(client):
    return client.render(2048)[-1, 0]


def test_wait_returns_when_the_last_voice_has_ended(shell, daemon):
    scene = daemon.connect(scene="default")
    short, long = (shell.run("play", "--detach", "hum.wav", f"pitch={pitch}").strip()
                   for pitch in (1, 0.5))
    waiter = shell.spawn(PINNACTL, "wait", short, long)
    scene.skip(RATE // 8)
    assert "time is up" in shell.run("wait", long, "--seconds", "0.05", status=1)
    assert shell.run("wait", short) == "" and waiter.poll() is None
    scene.skip(RATE // 8)
    assert waiter.wait(PATIENCE) == 0
    assert "kind sound" in shell.run("wait", scene.load(constant(0.01)), status=1)
    assert "not a handle" in shell.run("wait", "rain", status=2)


def test_wait_fails_for_a_stolen_voice_and_a_lost_daemon(shell, daemon):
    scene = daemon.connect(scene="default")
    scene.call("monitor", calls=True)
    sound = scene.load(constant())
    scene.call("scene.set", max_voices=1)
    voice = scene.play(sound)
    for cause in ["stolen", "disconnected"]:
        waiter = shell.spawn(PINNACTL, "wait", voice)
        while scene.wait_event("monitor.call")["params"].get("handle") != voice:
            pass
        if cause == "stolen":
            voice = scene.play(sound, priority=1)
            scene.skip(1024)
        else:
            daemon.kill()
        assert waiter.wait(PATIENCE) == 1 and cause in waiter.stderr.read()


def test_a_game_is_reached_by_its_name(shell, daemon):
    game = daemon.connect(name="dungeon.py")
    game.play(game.load(constant()), loop=True, bus="music", pan=-1)
    shell.run("--scene", "dungeon", "set", "bus", "music", "volume=0.5")
    assert level(game) == pytest.approx(0.25)
    shell.run("--scene", "dungeon.py", "call", "scene.set", "volume=0.5")
    assert level(game) == pytest.approx(0.125)
    assert "no scene dung," in shell.run("--scene", "dung", "voices", status=1)
    assert "bus's name" in shell.run("set", "bus", "volume=1", status=2)
    daemon.connect(name="dungeon")
    assert "2 scenes" in shell.run("--scene", "dungeon", "call", "sync", status=1)
    daemon.connect(scene="dungeon")
    assert shell.json("--scene", "dungeon", "call", "scene.get")["name"] == "dungeon"


def test_a_script_sets_a_bus_and_may_still_name_a_voice_so(shell):
    (shell.folder / "a.txt").write_text("bus = play hum.wav bus=music pan=-1\nset bus volume=0.5\n"
                                        "set bus music volume=0.5\nwait bus\n")
    shell.run("run", "a.txt", "--out", "a.wav")
    assert read_wav(shell.folder / "a.wav")[3000, 0] == pytest.approx(0.125)


def test_detached_voices_end_by_their_group(shell, daemon):
    scene = daemon.connect(scene="default")
    for group, volume in [("storm", 1), ("storm", 0.5), ("fire", 0.25)]:
        shell.run("play", "--detach", "hum.wav", "loop=on", "pan=-1", f"group={group}",
                  f"volume={volume}")
    shell.run("group", "free", "storm", "fade=0.01")
    assert level(scene) == pytest.approx(0.125)


def test_a_trace_knows_the_groups_that_were_made_before_it(shell, daemon):
    game = daemon.connect(name="dungeon")
    sound = game.load(constant(0.1, 0.1))
    game.call("cue.define", name="two", layers=[{"sounds": [sound], "loop": True}] * 2)
    emitter = game.call("emitter.create", group="cave")["handle"]
    game.call("cue.play", name="two", group="cave")
    game.play(sound, loop=True, emitter=emitter)
    tracer = shell.spawn(PINNACTL, "--scene", "dungeon", "trace", "a.trace")
    assert "tracing" in tracer.stderr.readline()
    game.play(sound, loop=True, group="cave")
    game.play(sound, loop=True, volume=0.5)
    heard = [game.render(2048)]
    game.call("group.free", name="cave", fade=0.02)
    heard.append(game.render(2048))
    tracer.send_signal(signal.SIGINT)
    eventually(lambda: tracer.poll() == 0)
    shell.run("replay", "a.trace", "--out", "a.wav")
    assert 0 < heard[1][-1, 0] < heard[0][-1, 0] / 8
    assert read_wav(shell.folder / "a.wav")[1024:4096] == pytest.approx(np.vstack(heard)[1024:])

"""pinnactl's everyday commands."""
import json
import os
import signal
import subprocess

import numpy as np
import pytest

from support.audio import RATE, frequency, largest_step, rms, sine
from support.client import PATIENCE, eventually
from support.daemon import BUILD, PINNACTL, PINNAD
from support.programs import read_wav
from support.sound_files import wav


@pytest.fixture
def shell(sandbox, daemon):
    (sandbox.folder / "door.wav").write_bytes(wav(sine(375, 0.2)))
    return sandbox.use(daemon)


@pytest.fixture
def scene(daemon):
    return daemon.connect(scene="default")


def voices(client):
    return client.call("voice.list")["voices"]


def test_play_starts_a_daemon_and_waits_for_the_end(sandbox):
    (sandbox.folder / "door.wav").write_bytes(wav(sine(375, 0.05)))
    assert "no daemon is running" in sandbox.run("voices", status=1)
    assert sandbox.json("play", "door.wav", "position=3,0,-2")["reason"] == "finished"
    assert len(sandbox.daemons()) == 1


def test_a_detached_voice_is_changed_and_stopped(shell, scene):
    voice = shell.run("play", "--detach", "door.wav", "loop=true", "pan=-1").strip()
    assert rms(scene.render(RATE // 2)) == pytest.approx([0.5 / 2**0.5, 0], abs=1e-3)
    assert shell.run("set", voice, "volume=0.3", "pan=1") == ""
    scene.skip(2048)
    assert rms(scene.render(2048)) == pytest.approx([0, 0.15 / 2**0.5], abs=1e-3)
    assert "volume is 0.3" in shell.run("why", voice)
    assert shell.json("why", voice)["stages"]
    shell.run("stop", voice)
    scene.skip(512)
    assert not scene.render(512).any()
    assert "stale" in shell.run("stop", voice, status=1)
    eventually(lambda: scene.skip(256) or scene.call("stats")["sound_bytes"] == 0)


def test_ctrl_c_stops_the_sound(shell, scene):
    player = shell.spawn(PINNACTL, "play", "door.wav", "loop=true")
    eventually(lambda: voices(scene))
    player.send_signal(signal.SIGINT)
    assert player.wait(PATIENCE) == 0
    eventually(lambda: not scene.render(256).any())


@pytest.mark.parametrize("options", [(), ("--detach",)])
def test_a_refused_voice_is_a_failure(shell, scene, options):
    scene.call("scene.set", max_voices=1)
    shell.run("play", "--detach", "door.wav", "priority=9")
    assert "refused" in shell.run("play", *options, "door.wav", status=1)


def test_a_file_name_need_not_be_utf_8(shell, scene):
    name = os.fsdecode("caf\u00e9 1.wav".encode("latin-1"))
    (shell.folder / "door.wav").rename(shell.folder / name)
    shell.run("play", "--detach", name)
    assert scene.render(256).any()


def test_play_reads_a_pipe(shell, scene):
    speech = shell.spawn("espeak-ng", "--stdout", "hi")
    shell.run("play", "--detach", "-", stdin=speech.stdout)
    assert rms(scene.render(RATE // 4)).min() > 0.01
    bash = shell.spawn("bash", "-c", "pinnactl play --detach <(cat door.wav)")
    assert bash.wait(PATIENCE) == 0
    assert "empty" in shell.run("play", "-", status=1, stdin=subprocess.DEVNULL)


def test_values_are_read_by_their_types(shell, scene):
    assert shell.run("call", "bus.create", "name=007", "volume=.5", "muted=on", "duck.by=music",
                     "parent=effects", "duck.attack=1e-1") == ""
    bus = shell.json("call", "bus.get", "name=007")
    assert (bus["volume"], bus["muted"], bus["duck"]["by"]) == (0.5, True, "music")
    shell.run("call", "bus.set", "name=007", "parent=nil", "reset=volume,muted")
    lines = shell.run("call", "bus.get", "name=007").splitlines()
    assert {"parent: nil", "volume: 1", "muted: false", "duck.attack: 0.1"} <= set(lines)
    shell.run("set", "scene", 'zones=[{"radius": 3}]')
    shell.run("set", "listener", "position=1, 2, -3")
    assert scene.call("scene.get")["zones"][0]["radius"] == 3
    assert scene.call("listener.get")["position"] == [1, 2, -3]
    for source in "path=door.wav", "data=@door.wav":
        assert shell.json("call", "sound.load", source)["frames"] == 9600


@pytest.mark.parametrize("line, status, words", [
    ("", 2, "Usage"), ("paly x", 2, "paly"), ("play", 2, "usage"), ("--sever x stats", 2, "sever"),
    ("play door.wav loud", 2, "KEY=VALUE"), ("set rain volume=1", 2, "not a handle"),
    ("stop", 2, "--all"), ("demo --seconds soon", 2, "soon"), ("demo --out", 2, "FILE"),
    ("call bus.set name=a name=b", 2, "twice"), ("call scene.set zones=[", 2, "zones"),
    ("play missing.wav", 1, "missing.wav"), ("play pids", 1, "bad_file"),
    ("play door.wav volme=1", 1, "volume"), ("play door.wav pitch=-1", 1, "pitch"),
    ("play door.wav volume=0,5", 1, "0,5"), ("play door.wav position=1,2", 1, "position"),
    ("--scene private-9 voices", 1, "no scene private-9"),
    ("bank x.json", 2, "pinnactl bank check FILE"), ("bus.list", 2, "pinnactl call bus.list"),
    ("call bus.sat", 1, "unknown_method"), ("demo --out fly.txt", 1, "fly.txt"),
])
def test_each_mistake_has_its_status_and_its_cause(shell, line, status, words):
    assert words in shell.run(*line.split(), status=status)


def test_a_mistyped_scene_is_not_made(shell, daemon):
    game = daemon.connect(scene="game")
    for line in ("voices", "set scene volume=0.5", "stop --all", "why 5", "top", "watch", "cue a"):
        assert "there is no scene gmae" in shell.run("--scene", "gmae", *line.split(), status=1)
    shell.run("--scene", "game", "set", "scene", "volume=0.5")
    assert game.call("scene.get")["volume"] == 0.5
    shell.run("--scene", "default", "voices")
    shell.run("--scene", "new", "call", "scene.set")
    scenes = game.call("scene.list")["scenes"]
    assert {scene["name"] for scene in scenes if not scene["private"]} == {"game", "default", "new"}


def test_listings_show_other_clients_words_as_text(shell, daemon):
    nasty = "a\x1b[2J\nb\u202e"
    game = daemon.connect(name=nasty)
    sound = game.call("sound.load", path=str(shell.folder / "door.wav"))["handle"]
    voice = game.play(sound, tag=nasty, position=[2, 0, 0], bus="music", loop=True)
    game.skip(512)
    shown = {command: shell.run("--scene", game.info["scene"], *command.split())
             for command in ("scenes", "voices", "buses", "sounds", "top --count 1",
                             f"call voice.get handle={voice}")}
    assert all(line.isprintable() for text in shown.values() for line in text.split("\n"))
    assert "clients: a\\x1b[2J\\x0ab" in shown["scenes"]
    assert shown["voices"].startswith(f"{voice}  playing") and shown["voices"].count("\n") == 1
    assert "music  1 voice," in shown["buses"] and "0.20 s, 48000 Hz" in shown["sounds"]
    assert ": right, 2.0 away" in shown["top --count 1"] and "bus music" in shown["top --count 1"]
    assert shell.json("--scene", game.info["scene"], "voices")["voices"][0]["tag"] == nasty


def test_top_places_voices_in_the_listeners_frame(shell, scene):
    scene.call("listener.set", position=[10, 0, 0], forward=[1, 0, 0])
    sound = scene.load(sine(440))
    emitter = scene.call("emitter.create", position=[7, 0, -3])["handle"]
    scene.play(sound, tag="car", emitter=emitter)
    scene.play(sound, tag="gun", relative=True, position=[0, 0, -1])
    scene.skip(256)
    lines = shell.run("top", "--plain", "--count", 1).splitlines()
    assert lines[1:3] == ["voice car: behind left, 4.2 away", "voice gun: ahead, 1.0 away"]
    assert lines[3].startswith("scene default: load ") and lines[3].endswith("%, audible 2")


def test_watch_prints_another_clients_events(shell, scene):
    watchers = [shell.spawn(PINNACTL, *flags, "watch", "--count", 1) for flags in ([], ["--json"])]
    assert all("watching" in watcher.stderr.readline() for watcher in watchers)
    voice = scene.play(scene.load(sine(440, 0.001)), tag="ping")
    scene.skip(256)
    plain, as_json = (watcher.communicate(timeout=PATIENCE)[0] for watcher in watchers)
    assert plain == f"voice.ended handle={voice} reason=finished time=48 tag=ping\n"
    assert json.loads(as_json) == {"event": "voice.ended", "params": dict(
        handle=voice, reason="finished", time=48, tag="ping")}


def test_the_fly_circles_and_renders_the_same_twice(sandbox):
    for name in "a.wav", "b.wav":
        sandbox.run("demo", "--seconds", 4, "--out", name)
    audio = read_wav(sandbox.folder / "a.wav")
    assert np.array_equal(audio, read_wav(sandbox.folder / "b.wav")) and len(audio) == 4 * RATE
    right, left = (rms(audio[second * RATE:][:2400]) for second in (1, 3))
    assert right[1] > 10 * right[0] and left[0] > 10 * left[1]
    assert frequency(audio[:RATE].sum(axis=1)) == pytest.approx(190, abs=12)
    assert np.abs(audio).max() < 0.9 and largest_step(audio[-256:]) == 0
    eventually(lambda: not sandbox.daemons())


def test_the_demo_names_where_the_fly_is(sandbox):
    assert sandbox.run("demo", "--seconds", 0.5).splitlines()[1:] == ["ahead", "ahead right"]


def test_help_and_man_pages_cover_every_command_and_flag(sandbox):
    overview = sandbox.run("--help").partition("Commands:\n")[2].partition("\n\n")[0]
    commands = [line[2:22].strip() for line in overview.splitlines() if line[2] != " "]
    page = sandbox.run("manual", "pinnactl")
    assert len(commands) > 20
    for command in commands:
        text = sandbox.run(*command.split(), "--help")
        assert text.startswith(f"Usage: pinnactl {command}") and f".SS\n\\&{command}" in page
    assert "(0.01 to 64; default 1)" in " ".join(sandbox.run("help", "voice.play").split())
    flags = sandbox.spawn(PINNAD, "--help").communicate()[0].split()
    page = sandbox.run("manual", "pinnad").replace("\\-", "-")
    assert [flag for flag in flags if flag.startswith("--") and flag not in page] == [
        "--help,", "--version"]


@pytest.mark.parametrize("line, offers", [
    ("pinnactl --scene x pl", "play"), ("pinnactl call bus.cr", "bus.create"),
    ("pinnactl play a.ogg --de", "--detach"), ("pinnactl set 1 cone.outer_", "cone.outer_gain="),
    ("pinnactl call scene.set spatial=h", "head hrtf"), ("pinnactl play ", ""),
    ("pinnactl bank ", "check"), ("pinnactl demo --out ", ""),
])
def test_bash_completes(sandbox, line, offers):
    script = ('source "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _pinnactl pinnactl; '
              'echo "${COMPREPLY[*]}"')
    bash = sandbox.spawn("bash", "-c", script, BUILD / "tools/pinnactl/pinnactl.bash", line)
    assert bash.communicate(timeout=PATIENCE) == (offers + "\n", "")

"""The Python package, against the real daemon."""
import array
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

from support.audio import RATE, rms
from support.client import Client, eventually
from support.daemon import ROOT, private_environment
from support.sound_files import music, wav, write

PACKAGE = ROOT / "client-lib/python"
sys.path.insert(0, str(PACKAGE))

import pinna  # noqa: E402


@pytest.fixture
def game(daemon):
    with pinna.connect(daemon.socket, start="never") as client:
        yield client


@pytest.fixture
def environment(daemon, monkeypatch):
    """One in which the default socket is free, and pinnad is on the path."""
    (daemon.folder / "user").mkdir()
    variables = private_environment(daemon.folder / "user")
    for name in ("PINNA_SERVER", "PINNA_DAEMON"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return daemon.folder / "user"


def render(client, frames):
    return np.frombuffer(client.render(frames)["pcm"], "<f4").reshape(-1, 2)


def test_the_generated_methods_are_those_of_the_daemon(game):
    subprocess.run([sys.executable, PACKAGE / "generate.py", "--check"], check=True)
    for name in game.describe()["methods"].keys() - {"hello"}:
        noun, _, verb = name.rpartition(".")
        assert callable(getattr(getattr(game, noun) if noun else game, verb))


def test_a_file_by_relative_path_plays_to_its_end(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voice = game.voice.play(game.load(write(tmp_path / "é.wav", wav(music(0.1))).name), tag="a")
    assert np.array_equal(render(game, 5120)[:4800], music(0.1))
    assert game.wait(voice) == {"handle": voice, "reason": "finished", "time": 4800, "tag": "a",
                                "file": "é.wav"}
    assert game.events() == []


def test_arrays_of_any_float_are_taken_as_pcm(game):
    stereo = music(0.01)
    for pcm in (stereo, stereo.astype("f8"), np.asfortranarray(stereo), stereo.tobytes(),
                array.array("f", stereo.flat)):
        game.voice.play(game.sound.load(pcm=pcm, rate=RATE, channels=2)["handle"])
        assert np.array_equal(render(game, 512)[:480], stereo)
    with pytest.raises(TypeError, match="floats"):
        game.sound.load(pcm=np.zeros(8, "i2"), rate=RATE, channels=2)


def test_a_refusal_raises_and_none_resets(game):
    voice = game.voice.play(game.sound.load(tone=440)["handle"], volume=np.float32(0.5))
    with pytest.raises(pinna.Error, match="pitch") as caught:
        game.voice.set(voice, pitch=-1)
    assert caught.value.code == "invalid"
    assert game.voice.get(voice)["volume"] == 0.5
    game.voice.set(voice, volume=None)
    assert game.voice.get(voice)["volume"] == 1


def test_a_frame_moves_sounds_and_reports_failures_as_events(game):
    tone = game.sound.load(tone=440)["handle"]
    with game.frame(0.0):
        voice = game.voice.play(tone, loop=True, position=(0, 0, -2))
        game.move(voice, (9, 9, 9))
        game.move(voice, np.array([-2, 0, 0]), jump=True)
        game.voice.set(voice, pan=7)
    left, right = rms(render(game, 4096)[2048:])
    assert left > 0.1 > 0.001 > right
    assert [(event.name, event.params["code"]) for event in game.events()] == [("error", "invalid")]
    game.move_listener((-4, 0, 0))
    left, right = rms(render(game, RATE)[-2048:])
    assert right > 0.1 > 0.001 > left


def test_a_jump_of_the_listener_takes_the_frames_moves_along(game):
    voice = game.voice.play(game.sound.load(tone=750)["handle"], loop=True, position=(0, 0, -1))
    before = rms(render(game, 1024))
    with game.frame():
        game.move_listener((500, 0, 0), jump=True)
        game.move(voice, (500, 0, -1))
    assert rms(render(game, 1024)) == pytest.approx(before, rel=0.01)


def test_more_plays_in_a_frame_than_were_leased(game):
    tone = game.sound.load(tone=440, seconds=0.001)["handle"]
    with game.frame():
        voices = {game.voice.play(tone) for _ in range(1500)}
    render(game, 512)
    assert len(voices) == 1500
    assert {event.params["handle"] for event in game.events()} == voices


def test_a_stuck_daemon_stalls_no_frame_and_loses_no_stop(daemon):
    game = pinna.connect(daemon.socket)
    voice = game.voice.play(game.sound.load(tone=440)["handle"], loop=True)
    feed = game.feed.open()["handle"]
    daemon.process.send_signal(signal.SIGSTOP)
    with pytest.raises(pinna.Error) as caught:
        for _ in range(1000):
            game.notify("feed.write", handle=feed, pcm=bytes(65536))
    assert caught.value.code == "busy"
    for step in range(1000):
        with game.frame():
            game.move(voice, (step, 0, 0))
    with pytest.raises(pinna.TimedOut, match="did not end"):
        game.wait(voice, timeout=0.01)
    with game.frame():
        game.voice.stop(voice)
    daemon.process.send_signal(signal.SIGCONT)
    render(game, 512)
    assert game.wait(voice)["reason"] == "stopped"
    daemon.kill()
    with pytest.raises(pinna.Disconnected):
        game.stats()
    game.close()


def test_over_tcp_a_file_is_uploaded(start, tmp_path):
    daemon = start("--tcp", "127.0.0.1:0", "--token-file", tmp_path / "token")
    address = "tcp://%s:%d" % daemon.tcp
    with pytest.raises(pinna.Error) as caught:
        pinna.connect(address, token="wrong")
    assert caught.value.code == "denied"
    with pinna.connect(address, token=(tmp_path / "token").read_text().strip()) as game:
        game.voice.play(game.load(write(tmp_path / "a.wav", wav(music(0.1)))))
        game.sync()
        assert np.array_equal(daemon.connect().render(4800)[:4800], music(0.1))


def test_a_private_daemon_ends_with_its_client(environment):
    with pinna.connect(start="private", daemon_arguments=["--clock", "manual"]) as game:
        assert game.info["clock"] == "manual"
        assert list(environment.glob("pinna-*/socket"))
    assert not list(environment.iterdir())


def test_why_there_is_no_daemon(environment):
    with pytest.raises(pinna.Disconnected, match="no daemon listens"):
        pinna.connect(start="never")
    with pytest.raises(pinna.Error, match="absent is not a program"):
        pinna.connect(daemon_path=str(environment / "absent"))
    with pytest.raises(pinna.Disconnected, match="rate"):
        pinna.connect(start="private", daemon_arguments=["--rate", "3"])


@pytest.mark.sweep
def test_installed_by_pip_a_program_starts_the_daemon_and_plays(environment, tmp_path):
    source = shutil.copytree(PACKAGE, tmp_path / "source")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                    "--no-build-isolation", "--target", tmp_path / "site", source], check=True)
    assert (tmp_path / "site/pinna/py.typed").exists()
    program = """if True:
        import pinna
        with pinna.connect(daemon_arguments=["--clock", "null"]) as client:
            voice = client.voice.play(client.sound.load(tone=440, seconds=0.05)["handle"])
            print(client.wait(voice)["reason"])"""
    racers = [subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path / "site",
                               stdout=subprocess.PIPE, text=True) for _ in range(3)]
    try:
        assert [racer.communicate(timeout=60)[0] for racer in racers] == 3 * ["finished\n"]
    finally:
        Client(environment / "pinna/socket").hello().call("shutdown")
        eventually(lambda: not (environment / "pinna/socket").exists())


def test_a_voice_that_has_ended_is_no_mistake(game):
    sound = game.sound.load(tone=440, seconds=0.01)["handle"]
    voice = game.voice.play(sound, tag="gone")
    render(game, 1024)
    game.sync()
    assert len(game.events()) == 1
    game.voice.set(voice, volume=0.5)
    game.voice.seek(voice, 0)
    game.voice.stop(voice, fade=1)
    assert game.wait(voice, timeout=0)["tag"] == game.wait(voice)["tag"] == "gone"
    game.sound.free(sound)
    for mistake in (game.voice.play, game.wait):
        with pytest.raises(pinna.Error) as caught:
            mistake(sound)
        assert caught.value.code == "stale_handle"


def test_an_oversized_message_fails_alone_and_keeps_its_lease(start):
    daemon = start("--limit", "message_bytes=8192", "--limit", "leases=1024")
    with pinna.connect(daemon.socket, start="never") as game:
        with game.frame():
            for _ in range(1100):
                with pytest.raises(pinna.Error, match="message_bytes, 8192") as caught:
                    game.emitter.create(parameters={"x" * 9000: 1})
                assert caught.value.code == "limit"
            emitters = [game.emitter.create() for _ in range(400)]
            for emitter in emitters:
                game.move(emitter, (1, 2, 3))
        assert [game.emitter.get(emitters[n])["position"] for n in (0, -1)] == [[1, 2, 3]] * 2

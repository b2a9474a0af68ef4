"""A Python game's frames go on whatever becomes of the daemon."""
import json
import os
import select
import signal
import sys

import numpy as np
import pytest

from support.audio import RATE, constant, rms
from support.client import PATIENCE, eventually
from support.daemon import ROOT

sys.path.insert(0, str(ROOT / "client-lib/python"))

import pinna  # noqa: E402


def render(client, frames):
    return np.frombuffer(client.render(frames)["pcm"], "<f4").reshape(-1, 2)


def names(events):
    return [event.name for event in events]


@pytest.fixture
def never_waits(monkeypatch):
    """While this is on, a client that would sleep for the daemon fails the test."""
    def turn_on():
        monkeypatch.setattr("selectors.DefaultSelector.select", lambda *_: pytest.fail("it waited"))
    turn_on.off = monkeypatch.undo
    return turn_on


def test_no_call_in_a_frame_waits_for_a_stopped_daemon(daemon, never_waits):
    with pinna.connect(daemon.socket) as game:
        daemon.process.send_signal(signal.SIGSTOP)
        never_waits()
        with game.frame():
            feed = game.feed.open()
            written = game.feed.write(feed["handle"], constant(0.1))
            state = game.voice.get(game.voice.play(feed["handle"], pan=-1))
            tone = game.sound.load(tone=440)
            refused = game.sound.load(tone=-1)
            emitters = {game.emitter.create() for _ in range(4000)}
        assert not written.ready and len(emitters) == 4000
        never_waits.off()
        daemon.process.send_signal(signal.SIGCONT)
        assert written == {"accepted": 4800, "buffered": 4800} and state["state"] == "playing"
        assert tone.get("frames") == json.loads(json.dumps(tone))["frames"] == RATE
        assert render(game, 2048)[-1] == pytest.approx([0.5, 0], abs=1e-6)
        assert [event.params["handle"] for event in game.events()
                if event.name == "error"] == [refused["handle"]]
        with pytest.raises(pinna.Error, match="tone"):
            refused["frames"]
        with pytest.raises(KeyError):
            tone["nothing"]


def test_a_result_can_be_read_inside_its_frame(daemon):
    with pinna.connect(daemon.socket) as game, game.frame():
        assert dict(game.bus.get("music"))["volume"] == 1
        with pytest.raises(pinna.Error, match="no bus"):
            game.bus.get("nosuch")["volume"]
        assert len({game.emitter.create() for _ in range(9000)}) == 9000
        assert game.events() == []


def test_a_stuck_daemon_gets_the_latest_settings_and_one_complaint(daemon, never_waits):
    with pinna.connect(daemon.socket, forgiving=True) as game:
        sound = game.sound.load(pcm=constant(), rate=RATE, channels=1)["handle"]
        voice, feed = game.voice.play(sound, loop=True), game.feed.open()["handle"]
        daemon.process.send_signal(signal.SIGSTOP)
        never_waits()
        for step in range(1, 201):
            with game.frame():
                game.feed.write(feed, bytes(65536))
                game.voice.set(voice, volume=step / 400)
                game.voice.set(voice, pan=-1)
                last = game.voice.play(sound, volume=0)
                game.voice.set(last, pitch=2)
        assert last == 0 and [event.params["code"] for event in game.events()] == ["busy"]
        never_waits.off()
        daemon.process.send_signal(signal.SIGCONT)
        assert render(game, 2048)[-1] == pytest.approx([0.25, 0], abs=1e-6)


@pytest.mark.parametrize("start", ["shared", "private"])
def test_a_forgiving_client_plays_on_and_comes_back(sandbox, monkeypatch, start):
    monkeypatch.setattr(os, "environ", sandbox.env)
    with pinna.connect(start=start, forgiving=True, daemon_arguments=["--clock", "manual"]) as game:
        for _ in range(2):
            tone = game.sound.load(tone=375)["handle"]
            voice = game.voice.play(tone, loop=True)
            assert render(game, 512).any() and game.connected
            os.kill(*sandbox.daemons(), signal.SIGKILL)
            assert select.select([game], [], [], PATIENCE)[0]
            assert names(game.events()) == ["disconnected"] and not game.connected
            game.bus.set("music", volume=0)
            with game.frame():
                assert game.voice.play(tone) == game.feed.open()["handle"] == 0
                game.move(voice, (1, 0, 0))
            with pytest.raises(pinna.Disconnected):
                game.stats()
            assert select.select([game], [], [], PATIENCE)[0]
            assert names(game.events()) == ["reconnected"] and not render(game, 512).any()
    if start == "private":
        assert not sandbox.daemons() and not list(sandbox.folder.glob("pinna-*"))


def test_any_other_client_raises_until_it_is_back(start, daemon):
    def comes_back():
        try:
            return names(game.events())
        except pinna.Disconnected:
            return False
    game = pinna.connect(daemon.socket, start="never")
    daemon.kill()
    for call in (lambda: game.events(None), lambda: game.move(1, (0, 0, 0)), game.events):
        with pytest.raises(pinna.Disconnected):
            call()
    start("--socket", daemon.socket, "--rate", 44100)
    assert eventually(comes_back) == ["reconnected"] and game.info["rate"] == 44100
    game.close()
    with pytest.raises(pinna.Disconnected, match="closed"):
        game.events()


def test_the_2d_helpers_turn_with_the_heading(daemon):
    with pinna.connect(daemon.socket) as game:
        voice = game.play_2d(game.sound.load(tone=375)["handle"], -1, 0, loop=True)
        assert rms(render(game, 1024)) == pytest.approx([0.5**1.5, 0], abs=1e-3)
        game.move_2d(voice, 10, 21, jump=True)  # one step down the screen
        for heading, right in [(90, 1), (270, 0), (180, 0.5)]:
            game.move_listener_2d(10, 20, heading)
            heard = rms(render(game, RATE)[-1024:])
            assert heard**2 * 8 == pytest.approx([1 - right, right], abs=1e-3)
        assert pinna.from_2d_side(1, 2) == (1, -2, 0)
        assert game.estimate_time() == game.sync()["time"] > 3 * RATE


def test_the_estimated_time_runs_with_the_mixer(start):
    with pinna.connect(start(clock="null").socket) as game:
        began = game.estimate_time()
        eventually(lambda: game.estimate_time() > began + RATE // 10)
        assert game.estimate_time() == pytest.approx(game.stats()["time"], abs=RATE)

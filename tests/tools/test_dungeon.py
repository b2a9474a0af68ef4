"""The game of docs/audio-game.md, in real time: played to its end, and beside other programs."""
import os
import re
import subprocess
import sys
import time
from signal import SIGKILL

import numpy as np
import pytest
from scipy import signal

from support.audio import RATE, sine, spectrum
from support.client import PATIENCE, eventually
from support.daemon import ROOT
from support.programs import read_wav
from support.sound_files import wav

GAME, GUIDE = ROOT / "tools/demos/dungeon", ROOT / "docs/audio-game.md"
MUSIC_HZ, CHAT_HZ, PING_HZ = 110, 9000, 12000
CHAT = f"""
import array, math, random, time
import pinna
with pinna.connect(name="chat") as chat:
    chat.bus.set("dialogue", duck_scenes=dict(volume=0.2, attack=0.05, hold=0.1, release=0.1))
    feed = chat.feed.open(rate={RATE}, latency=0.08)["handle"]
    voice = chat.voice.play(feed, bus="dialogue")
    packet = array.array("f", (0.2 * math.sin(math.tau * {CHAT_HZ} * n / {RATE})
                               for n in range({RATE // 50})))
    began, chance = time.monotonic(), random.Random(1)
    for number in range(75):
        time.sleep(max(0, began + number / 50 + chance.uniform(0, 0.04) - time.monotonic()))
        with chat.frame():
            chat.feed.write(feed, packet)
    chat.feed.end(feed)
    chat.wait(voice)
"""
SHELL = """
pinnactl --scene dungeon set bus music volume=1
pinnactl record mix.wav --seconds 200 --plain >/dev/null & recorder=$!
until [ -s mix.wav ]; do sleep 0.02; done
pinnactl wait "$(pinnactl play --detach ping.wav)"
echo recording
read -r
pinnactl wait "$(pinnactl play --detach ping.wav)"
kill $recorder
wait $recorder
"""


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    path = tmp_path_factory.mktemp("dungeon") / "dungeon.zip"
    subprocess.run([sys.executable, "-B", GAME / "make_pack.py", path], check=True)
    return path


def level(samples, hz):
    """The peak of a steady tone that has the power found near that frequency."""
    bins, power = spectrum(samples.mean(axis=1))
    near = np.abs(bins - hz) < max(30, 0.02 * hz)
    return np.sqrt(2 * np.mean(samples.mean(axis=1)**2) * power[near].sum() / (power.sum() + 1e-30))


def treble(samples):
    """The RMS above 1 kHz, where a quiet game has only the bell. The bell repeats each second."""
    high = signal.sosfilt(signal.butter(8, 1000, "high", fs=RATE, output="sos"), samples, axis=0)
    return np.sqrt(np.mean(high[1000:]**2))


class Player:
    def __init__(self, sandbox, pack):
        sandbox.env["PYTHONPATH"] = str(ROOT / "client-lib/python")
        self.sandbox = sandbox
        self.game = sandbox.spawn(sys.executable, "-B", GAME / "dungeon.py", pack)
        self.press("", "welcome play")
        self.find_scene()

    def find_scene(self):
        self.client = self.sandbox.connect()
        self.scene, = (scene["name"] for scene in self.client.call("scene.list")["scenes"]
                       if "dungeon" in scene["clients"])
        self.bell, = eventually(lambda: [
            voice["handle"] for voice in self.call("voice.list")["voices"]
            if voice.get("cue") == "bell"])

    def call(self, method, **params):
        return self.client.call(method, scene=self.scene, **params)

    def press(self, keys, *answers):
        print(keys, end="", file=self.game.stdin, flush=True)
        assert [self.game.stdout.readline().strip() for _ in answers] == list(answers)

    def hush(self):
        """Cuts the speech short, and waits for the music to come up."""
        # The game prints just before it sends, and a short phrase may be over by now.
        sent_by = time.monotonic() + 2
        eventually(lambda: self.call("bus.get", name="dialogue")["voices"]
                   or time.monotonic() > sent_by)
        self.call("voice.stop_all", queue="speech")
        eventually(lambda: self.call("bus.get", name="music")["ducked"] > 0.99)

    def listen(self, seconds=1):
        recording = self.client.call("record.start", max_seconds=seconds)["handle"]
        self.client.wait_event("record.ended")
        pcm = self.client.call("record.stop", handle=recording)["pcm"]
        return np.frombuffer(pcm, "<f4").reshape(-1, 2)

    def await_music(self, volume):
        wanted = pytest.approx(0.1 * volume / 2**0.5, rel=0.02)
        eventually(lambda: level(self.listen(0.2), MUSIC_HZ) == wanted)

    def bell_db(self):
        return sum(stage["db"] for stage in self.call("voice.explain", handle=self.bell)["stages"])

    def finish(self):
        assert self.game.communicate(timeout=PATIENCE)[1] == "" and self.game.returncode == 0


def test_the_guide_quotes_the_game():
    source = "".join((GAME / name).read_text() for name in ("dungeon.py", "bank.json"))
    lines = {line.strip() for line in source.splitlines()}
    quotes = re.findall(r"^```py\n(.*?)^```", GUIDE.read_text(), re.M | re.S)
    assert quotes and {line.strip() for line in "".join(quotes).splitlines()} <= lines


@pytest.mark.sweep
def test_it_is_played_to_the_end_through_a_restart(sandbox, pack):
    player = Player(sandbox, pack)
    player.press("\x1b[Ba\x1b[D", "music 3", "music 2", "music 1")
    player.press("SDDD", "speech 2", "speech 3", "speech 4", "speech 5")
    eventually(lambda: player.call("bus.get", name="dialogue")["speed"] == 3)
    player.hush()
    assert np.abs(player.listen(0.1)).max() < 1e-4  # no music, and the level waits
    player.press("wdw ", "music 1", "music 2", "play", "help")
    player.press("wwwwdwwdwaw", "east", "south", "east", "door")  # the fourth step hits a wall
    player.hush()
    player.await_music(0.25)
    muffled = treble(player.listen())
    assert muffled > 0.002
    shut = player.bell_db()
    player.press(" ")
    eventually(lambda: player.bell_db() > shut + 3)

    player.press("p", "paused play")
    player.hush()
    eventually(lambda: treble(player.listen(0.5)) < 0.02 * muffled)  # once the room has rung out
    player.press(" ", "help")

    os.kill(*sandbox.daemons(), SIGKILL)
    player.press("", "back")
    player.find_scene()
    player.hush()
    eventually(lambda: player.bell_db() > shut + 3)
    assert treble(player.listen()) > 1.4 * muffled
    player.await_music(0.25)
    player.press("wwawdww", "north", "east", "won")
    player.finish()


@pytest.mark.sweep
def test_it_sinks_under_a_chat_while_a_script_records(sandbox, pack):
    (sandbox.folder / "ping.wav").write_bytes(wav(sine(PING_HZ, 0.8, peak=0.1)))
    player = Player(sandbox, pack)
    player.hush()
    player.await_music(0.5)
    shell = sandbox.spawn("bash", "-euc", SHELL)
    assert shell.stdout.readline() == "recording\n", shell.stderr.read()
    chat = sandbox.spawn(sys.executable, "-Bc", CHAT)
    assert chat.communicate(timeout=PATIENCE)[1] == ""
    errors = shell.communicate("\n", PATIENCE)[1]
    assert shell.returncode == 0, errors
    player.press("q", "goodbye")
    player.finish()

    mix = read_wav(sandbox.folder / "mix.wav")
    starts = range(0, len(mix) - RATE // 5, RATE // 20)
    music, talk, ping = np.array([[level(mix[start:start + RATE // 5], hz) for start in starts]
                                  for hz in (MUSIC_HZ, CHAT_HZ, PING_HZ)]) * 2**0.5
    talking, pinging = np.flatnonzero(talk > 0.19), np.flatnonzero(ping > 0.095)
    assert len(talking) > 10 and np.median(talk[talking]) == pytest.approx(0.2, rel=0.03)
    assert music[pinging[pinging < talking[0]]].max() == pytest.approx(0.1, rel=0.05)
    assert np.median(music[talking]) == pytest.approx(0.02, rel=0.05)
    assert music[pinging[pinging > talking[-1]]].max() == pytest.approx(0.1, rel=0.05)


@pytest.mark.sweep
def test_the_keys_that_the_guide_gives_win(sandbox, pack):
    keys = re.search(r"printf '(.*)' \|", GUIDE.read_text())[1]
    sandbox.env["PYTHONPATH"] = str(ROOT / "client-lib/python")
    said, errors = sandbox.spawn(sys.executable, "-B", GAME / "dungeon.py", pack).communicate(
        keys, PATIENCE)
    assert (said.split()[-1], errors) == ("won", "")

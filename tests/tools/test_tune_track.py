"""pinnactl tune and track, answered by a listener that has only the rendered audio to go by."""
import json
import re
import shutil
import signal
import socket
import struct
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from support.audio import RATE, frequency, rms
from support.client import PATIENCE, eventually
from support.daemon import PINNACTL
from support.ears import KEMAR, responses_at, toward


@contextmanager
def pinnactl(daemon, *words):
    with subprocess.Popen([PINNACTL, *map(str, words)], env=daemon.env, text=True, bufsize=1,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, pattern):
    for line in process.stdout:
        assert line[:-1].isprintable()
        if found := re.search(pattern, line):
            return found
    raise AssertionError(f"it ended without saying {pattern}")


def hear_side(client, tune):
    """Asks for the question's sound again until it is heard."""
    def loudness():
        print("", file=tune.stdin)
        client.skip(2048)
        levels = rms(client.render(RATE // 4))
        return levels.max() > 0.01 and tuple(levels)
    left, right = eventually(loudness)
    return "l" if left > right else "Right\r"


def test_tune_checks_the_sides_and_saves_the_choice(daemon, client, tmp_path):
    mine = shutil.copy(KEMAR, tmp_path / "my ears.sofa")
    with pinnactl(daemon, "tune", mine) as tune:
        for _ in range(4):
            read_until(tune, "left or right")
            print(hear_side(client, tune), file=tune.stdin)
        read_until(tune, "You placed 4 of 4")
        print("9", "4", "k", "4", "keep", *"5k2k", *"ffff", "maybe", "n", "y",
              sep="\n", file=tune.stdin)
        for said in ("The numbers are 1 to 4", "This is 4, a large head", "4: my ears.sofa",
                     "You placed 2 of 4", "Type n for no", "Saved"):
            read_until(tune, said)
        assert tune.wait(PATIENCE) == 0
    saved = json.loads(daemon.config.read_text())["profile"]
    assert saved == pytest.approx({key: client.call("profile.get")[key] for key in saved})
    assert (saved["spatial"], saved["hrtf"]) == ("hrtf", str(mine))
    assert saved["head_radius"] == pytest.approx(0.1)
    assert (saved["rear_cue"], saved["rear_pitch"], saved["height_pitch"]) == (1, -2, 3)


@pytest.mark.parametrize("answers", ["", "l\nl\nl\nl\n1\nq\n"])
def test_tune_changes_nothing_unless_told_to(daemon, client, answers):
    before = client.call("profile.get")
    with pinnactl(daemon, "tune") as tune:
        assert "Nothing was changed" in tune.communicate(answers, PATIENCE)[0]
    assert client.call("profile.get") == before and not daemon.config.exists()


def test_tune_says_why_it_cannot_start(daemon, client, tmp_path):
    (tmp_path / "notes.sofa").write_text("not ears at all")
    with pinnactl(daemon, "tune", tmp_path / "notes.sofa") as tune:
        read_until(tune, "notes.sofa: not a SOFA file")
        assert tune.wait(PATIENCE) == 1


def test_under_mono_tune_offers_pitch_by_which_back_can_be_told(daemon, client):
    def hear_pitch():
        print("", file=tune.stdin)
        client.skip(2048)
        audio = client.render(RATE // 4)[:, 0]
        return rms(audio) > 0.01 and frequency(audio)
    client.call("profile.set", mono=True, spatial="head")
    with pinnactl(daemon, "tune") as tune:
        print(*"2kk", sep="\n", file=tune.stdin)
        for _ in range(4):
            read_until(tune, "front or back")
            print("f" if eventually(hear_pitch) > 625 else "b", file=tune.stdin)
        read_until(tune, "You placed 4 of 4")
        assert "Saved" in tune.communicate("y\n", PATIENCE)[0]
    assert client.call("profile.get").items() >= {"rear_pitch": -2, "spatial": "head"}.items()


def test_track_follows_opentrack_and_recentres(daemon, client):
    def is_heard_at(pan, position=toward(0, 0, 2)):
        client.skip(2048)
        left, right = responses_at(client, [position])[0, 0]
        return abs(np.arctan2(right, left) * 4 / np.pi - 1 - pan) < 0.01

    with pinnactl(daemon, "track", "--port", 0) as track, \
            socket.socket(type=socket.SOCK_DGRAM) as opentrack:
        port = int(read_until(track, r"127\.0\.0\.1:(\d+)")[1])
        opentrack.connect(("127.0.0.1", port))

        def turn(angles, *expected):
            eventually(lambda: opentrack.send(struct.pack("<6d", 1, 2, 3, *angles)) and
                       is_heard_at(*expected))

        opentrack.send(b"hello")
        opentrack.send(struct.pack("<6d", *[np.nan] * 6))
        read_until(track, "ignoring")
        turn((30, 0, 0), -0.5)
        turn((0, 0, 90), -1, toward(0, 90))
        turn((0, 60, 90), np.sin(np.radians(60)))

        turn((90, 0, 0), -1)
        track.stdin.write("\n")
        read_until(track, "Recentred")
        turn((60, 0, 0), 0.5)
        track.send_signal(signal.SIGUSR1)
        read_until(track, "Recentred")
        turn((90, 0, 0), -0.5)

        with pinnactl(daemon, "track", "--port", port) as second:
            read_until(second, "in use")
        track.send_signal(signal.SIGINT)
        assert track.wait(PATIENCE) == 0
    assert is_heard_at(0)

"""libpinna, pinnactl and the games as Windows programs, and the daemons that they start."""
import json
import os
import signal

import numpy as np
import pytest

from support.audio import frequency, sine
from support.client import PATIENCE, eventually
from support.programs import read_wav
from support.sound_files import wav, write

SILENT = "--clock", "null"


def test_ten_racing_starts_leave_one_daemon(player):
    games = [player.game("stay", "shared", *SILENT, waits=True) for _ in range(10)]
    for game in games:
        game.resume()
    for game in games:
        game.wait("playing")
    eventually(lambda: len(player.daemons()) == 1)
    stats = player.ask("stats")
    assert (stats["clients"], stats["voices"]) == (11, 10)
    for game in games:
        game.finish()


def test_a_killed_games_voices_end(player):
    victim, other = (player.game("stay", "shared", *SILENT) for _ in range(2))
    victim.wait("playing")
    other.wait("playing")
    assert player.ask("stats")["voices"] == 2
    victim.process.kill()
    eventually(lambda: player.ask("stats")["voices"] == 1)
    other.finish()


def test_a_private_daemon_and_its_decoders_die_with_the_game(player):
    game = player.game("stay", "private", *SILENT)
    game.wait("playing")
    assert len(player.daemons()) == 1
    eventually(player.decoders)
    game.process.kill()
    eventually(lambda: not player.daemons() + player.decoders())


def test_a_decoder_that_is_still_being_started_dies_with_the_daemon(player):
    for _ in range(20):
        daemon = player.spawn("pinnad.exe", *SILENT)
        while not player.decoders():  # with no pause: the moment is short
            assert daemon.poll() is None
        daemon.kill()
        eventually(lambda: not player.decoders())


@pytest.mark.parametrize("start", ["shared", "private"])
def test_a_game_outlives_its_daemon_and_starts_another(player, start):
    game = player.game("outlive", start, *SILENT)
    game.wait("connected")
    first, = player.daemons()
    decoders = set(eventually(player.decoders))
    os.kill(first, signal.SIGKILL)
    eventually(lambda: decoders.isdisjoint(player.decoders()))
    game.resume()
    game.wait("playing")
    game.finish()


def test_the_configuration_is_in_the_application_data(player):
    (player.folder / "roaming/pinna").mkdir(parents=True)
    (player.folder / "roaming/pinna/pinnad.json").write_text('{"version": 1, "fréquence": 1}')
    errors = player.game("stay", "private").process.communicate(timeout=PATIENCE)[1]
    assert "the daemon did not start" in errors and "fréquence" in errors


def test_pinnactl_takes_paths_in_any_script_and_talks_tcp(player):
    daemon = player.spawn("pinnad.exe", "--clock", "manual", "--no-limiter", "--tcp", "127.0.0.1:0",
                          "--token-file", "token")
    remote = "--server", "tcp://" + daemon.stdout.readline().split("tcp=")[1].strip()
    player.env["PINNA_TOKEN"] = (player.folder / "token").read_text().strip()
    (player.folder / "звуки").mkdir()
    stereo = np.stack([sine(440, 0.1), sine(660, 0.1)], axis=1)
    write(player.folder / "звуки/扉 é.wav", wav(stereo))
    for server in (), remote:
        player.run("pinnactl.exe", *server, "play", "--detach", "звуки\\扉 é.wav")
        assert player.ask("stats")["voices"] == 1
        player.run("pinnactl.exe", "call", "render", "frames=9600", "discard=true")
    handle = player.ask("call", "sound.load", "path=звуки\\扉 é.wav", "detach=true")["handle"]
    player.run("pinnactl.exe", "call", "sound.save", f"handle={handle}",
               "path=звуки\\копия.wav")
    assert np.array_equal(read_wav(player.folder / "звуки/копия.wav"), stereo)


def test_a_script_is_rendered_to_a_file(player):
    write(player.folder / "ton é.wav", wav(sine(330, 0.2)))
    (player.folder / "scène.txt").write_bytes('play "ton é.wav"\r\nwait 0.2\r\n'.encode())
    player.run("pinnactl.exe", "run", "scène.txt", "--out", "scène.wav")
    assert frequency(read_wav(player.folder / "scène.wav")[:9600, 0]) == pytest.approx(330, abs=1)


@pytest.mark.parametrize("name", ["catch", "crossing", "phone"])
def test_each_game_plays_a_script(player, name):
    (player.folder / "roaming/pinna").mkdir(parents=True)
    (player.folder / "roaming/pinna/pinnad.json").write_text(
        json.dumps({"version": 1, "clock": "manual"}))
    game = player.spawn(f"pinna-{name}.exe", "--seed", 1, "--script", "-", "--audio", "heard")
    said, errors = game.communicate("wait 3\r\nstatus\r\n", PATIENCE)
    assert said.strip() and not errors
    assert 0.005 < np.abs(np.fromfile(player.folder / "heard", "<f4")).max() < 1

"""Plays six of Debian's programs on the virtual card, on OpenAL Soft and then on Pinna's OpenAL.
Each must have no gap, and be within 3 dB of its level on OpenAL Soft.

    tests/run games
    PYTHONPATH=tests python3 tests/games/play.py [GAME...]
"""
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from support.audio import RATE, db, rms
from support.card import Card
from support.client import eventually
from support.daemon import BUILD, Daemon
from support.openal import SOFT

HERE = Path(__file__).parent
SECONDS, WITHIN_DB = 10, 3
ON_A_SCREEN = "xvfb-run --auto-servernum --server-args='-screen 0 640x480x24' "

# Each one's command, and whether its sound is continuous.
GAMES = {
    "mpg123": ("mpg123 -q -o openal love/tone.mp3", True),
    "love": ("love love", True),
    "chromium-bsu": (ON_A_SCREEN + "sh -c 'chromium-bsu -w -v 0 & xdotool search --sync "
                     "--name Chromium mousemove --window %1 9 9; wait'", True),
    "lugaru": (ON_A_SCREEN + "lugaru --windowed --nomousegrab", True),
    "minetest": (ON_A_SCREEN + "minetest --config minetest.conf --world minetest --go", False),
    "openarena": (ON_A_SCREEN + "openarena +set s_useOpenAL 1 +set net_enabled 0 +set r_mode 3 "
                  "+set r_fullscreen 0 +set r_norefresh 1 +set com_hunkMegs 512 "
                  "+set nextdemo quit +demo demo088-test1", False),
}


def furnish(home):
    for name in "love", "minetest":
        shutil.copytree(HERE / name, home / name)
    (home / "minetest.conf").write_text("fps_max = 20\nviewing_range = 20\nenable_clouds = false\n"
                                        "screen_w = 320\nscreen_h = 240\n")
    (home / "alsoft.conf").write_text("[general]\ndrivers=pulse\nhrtf=false\nperiods=4\n"
                                      "[decoder]\nnfc=false\n")
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=440:d=60", "-ac", "2",
                    home / "love/tone.mp3"], check=True, stdin=subprocess.DEVNULL)


def find_start(heard):
    """Where sound first fills most of a second, so that a menu's click does not count."""
    tenth = RATE // 10
    loud = np.abs(heard[:len(heard) // tenth * tenth]).reshape(-1, 2 * tenth).max(axis=1) > 1e-3
    starts = [index for index in np.flatnonzero(loud) if loud[index:index + 10].sum() >= 8]
    return (starts[0] + 1) * tenth if starts else None


def listen(name, on_pinna):
    """The game's first seconds of sound, and how often the daemon left the card with none."""
    with ExitStack() as stack:
        card = Card()
        stack.callback(card.close)
        # A software renderer takes every core, so both libraries get a generous buffer.
        daemon = Daemon("--latency", 0.08, clock="device", limiter=True, env=card.env)
        stack.callback(daemon.stop)
        home, client = daemon.folder, daemon.connect()
        furnish(home)
        ear = card.listen("speakers")
        launcher = [BUILD / "client-lib/openal/pinna-openal"] if on_pinna else []
        environment = {**daemon.env, "HOME": str(home), "ALSOFT_CONF": str(home / "alsoft.conf"),
                       "LIBGL_ALWAYS_SOFTWARE": "1", "LD_LIBRARY_PATH": str(SOFT.parent),
                       "PATH": f"{daemon.env['PATH']}:/usr/games:/usr/sbin"}
        log = stack.enter_context(open(BUILD / f"{name}.log", "w"))
        game = subprocess.Popen(
            [*launcher, "nice", "unshare", "--net", "--map-root-user", "sh", "-c",
             f"ip link set lo up && {GAMES[name][0]}"], cwd=home, env=environment,
            stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        stack.callback(game.wait)
        stack.callback(lambda: game.poll() is None and os.killpg(game.pid, signal.SIGKILL))

        eventually(lambda: ear.next(1).any() and find_start(ear.heard()) or game.poll() is not None,
                   180)
        before = client.call("stats")["underruns"]
        ear.next(SECONDS)
        stats, heard = client.call("stats"), ear.heard()
        assert game.poll() is None, f"{name} has ended: see {log.name}"
        assert (stats["sounds"] > 0) == on_pinna, f"{name} used the wrong library"
        first = find_start(heard)
        return heard[first:first + SECONDS * RATE], stats["underruns"] - before


def count_silences(heard):
    """Those of a millisecond or more."""
    sounding = np.flatnonzero(np.abs(heard).max(axis=1) > 1e-6)
    return int(np.sum(np.diff(sounding, append=len(heard)) > RATE // 1000))


def main():
    failed = False
    print(f"{'':14}OpenAL Soft     Pinna  underruns  silences")
    for name in sys.argv[1:] or GAMES:
        (theirs, _), (ours, underruns) = listen(name, False), listen(name, True)
        silences = count_silences(ours) if GAMES[name][1] else ""
        expected, level = (db(rms(heard.ravel())) for heard in (theirs, ours))
        fails = underruns or silences or abs(level - expected) > WITHIN_DB
        failed |= bool(fails)
        print(f"{name:14}{expected:8.1f} dB{level:7.1f} dB{underruns:11}{silences:10}",
              "FAILS" if fails else "", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()

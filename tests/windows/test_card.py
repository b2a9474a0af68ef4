"""WASAPI, which Wine carries to the virtual sound card."""
import os
import sys

import numpy as np
import pytest

from support.audio import RATE, frequency, rms, sine
from support.bundles import FIVE_LINES, USUAL, VERSION, run
from support.card import Card
from support.client import PATIENCE, eventually
from support.programs import read_wav
from support.wine import WINE

pytestmark = pytest.mark.alone

ROOMY = "--latency", 0.1
DRIVER = r"HKCU\Software\Wine\Drivers\winepulse.drv"


@pytest.fixture
def card(player):
    made = Card()
    player.env.update(made.env)
    yield made
    made.close()


def what_sounded(ear):
    """Without the gaps of a loaded machine."""
    eventually(lambda: ear.heard().any())
    ear.wait_for_silence()
    heard = ear.heard()
    return heard[heard.any(axis=1)]


def pitch(samples):
    return np.median([frequency(part) for part in np.array_split(samples, len(samples) // 4800)])


def test_a_game_starts_the_daemon_and_is_heard_moving_from_left_to_right(player, card):
    ear = card.listen("speakers")
    game = player.game("cross", "shared", *ROOMY)
    game.wait("connected")
    eventually(lambda: "playing on" in (player.folder / "pinna/socket.log").read_text())
    game.finish()
    heard = what_sounded(ear)
    assert len(heard) > RATE and pitch(heard.sum(axis=1)) == pytest.approx(440, abs=5)
    left, middle, right = (np.divide(*rms(part)[::-1]) for part in np.array_split(heard, 3))
    assert left < 0.6 and right > 1 / 0.6 and left < middle < right


def test_the_output_follows_the_default_device(player, card):
    card.run("pactl", "load-module", "module-remap-sink", "master=headphones",
             "sink_properties=device.description=headphones")  # Wine lists it by that name
    speakers, headphones = card.listen("speakers"), card.listen("headphones")
    game = player.game("stay", "shared", *ROOMY)
    game.wait("playing")
    speakers.sound()
    outputs = player.ask("devices")["outputs"]
    wanted = [device["id"] for device in outputs if "headphones" in device["name"]]
    run(WINE, "reg", "add", DRIVER, "/v", "DefaultOutput", "/d", wanted[0], "/f")
    try:
        assert frequency(headphones.sound()[:, 0]) == pytest.approx(440, abs=5)
        speakers.wait_for_silence()
    finally:
        run(WINE, "reg", "delete", DRIVER, "/v", "DefaultOutput", "/f")
    speakers.sound()
    game.finish()


def test_the_microphone_is_recorded(player, card):
    player.game("stay", "shared", "--clock", "null").wait("playing")
    card.speak(sine(300, PATIENCE))

    def tone():
        player.run("pinnactl.exe", "record", "voix.wav", "--input", "default", "--seconds", 0.5)
        heard = read_wav(player.folder / "voix.wav")[:, 0]
        (player.folder / "voix.wav").unlink()
        return rms(heard) > 0.3 and pitch(heard)
    assert eventually(tone) == pytest.approx(300, abs=2)


def test_five_lines_make_a_sound_from_the_wheel(player, card):
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target",
        player.folder, "--platform", "win_amd64",
        USUAL / f"pinna-{VERSION}-py3-none-win_amd64.whl")
    ear = card.listen("speakers")
    player.run(os.environ["PINNA_WINDOWS_PYTHON"], "-c", FIVE_LINES)
    heard = what_sounded(ear)
    left, right = rms(heard)
    assert right > 0.01 and left < right / 10
    assert pitch(heard[:, 1]) == pytest.approx(440, abs=3)

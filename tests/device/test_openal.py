"""The OpenAL library on a sound card: its devices, capture, and a stream with no gap."""
import time

import numpy as np
import pytest

from support.audio import RATE, frequency, rms, sine
from support.client import eventually
from support.daemon import PINNAD
from support.openal import AL, ALC, PINNA, Library, Player

pytestmark = pytest.mark.unsanitized


@pytest.fixture
def al(on_card, monkeypatch):
    daemon = on_card()
    environment = {**daemon.env, "PINNA_SERVER": daemon.socket, "PINNA_DAEMON": PINNAD}
    for name, value in environment.items():
        monkeypatch.setenv(name, str(value))
    return Library(PINNA)


def test_a_named_output_plays_there_and_moves_no_other_sound(al, card):
    names = al.device_names(ALC.ALL_DEVICES_SPECIFIER)
    assert names[0] == al.alcGetString(None, ALC.DEFAULT_ALL_DEVICES_SPECIFIER)
    assert not al.alcOpenDevice(b"Pinna on nothing") and al.alcGetError(None) == ALC.INVALID_VALUE
    players = []
    for name, hz in (b"OpenAL Soft", 440), (next(n for n in names if b"headphones" in n), 880):
        players.append(Player(PINNA, name))
        players[-1].play(sine(hz), LOOPING=1)
    assert [frequency(card.listen(device).sound()[:, 0]) for device in ("speakers", "headphones")
            ] == pytest.approx([440, 880], abs=5)
    for player in players:
        player.close()


def test_a_stream_of_buffers_has_no_gap(al, card):
    player, ear = Player(PINNA), card.listen("speakers")
    source, part = player.source(), sine(440, 0.1, rate=44100)
    player.queue(source, *(player.buffer(part, 44100) for _ in range(5)))
    player.alSourcePlay(source)
    ear.sound()
    first = ear.frames
    while ear.frames < first + RATE:
        for name in player.unqueue(source, player.get(source, "BUFFERS_PROCESSED")):
            player.alBufferData(name, AL.FORMAT_MONO_FLOAT32, part.tobytes(), part.nbytes, 44100)
            player.queue(source, name)
        time.sleep(0.01)
    tone = ear.heard(first)[:, 0]
    player.close()
    predicted = 2 * np.cos(2 * np.pi * 440 / RATE) * tone[1:-1] - tone[:-2]
    assert rms(tone) > 0.1 and np.abs(tone[2:] - predicted).max() < 1e-3


def test_capture_gives_the_microphone_between_start_and_stop(al, card):
    assert any(b"mic" in name for name in al.device_names(ALC.CAPTURE_DEVICE_SPECIFIER))
    device = al.alcCaptureOpenDevice(None, 16000, AL.FORMAT_MONO16, 8000)
    card.speak(sine(440, 30))
    samples = np.zeros(3000, "i2")

    def available():
        return al.device_integer(device, ALC.CAPTURE_SAMPLES)

    def is_loud():
        eventually(lambda: available() >= len(samples))
        al.alcCaptureSamples(device, samples.ctypes.data, len(samples))
        return np.abs(samples[:100]).max() > 9000
    assert available() == 0
    al.alcCaptureSamples(device, samples.ctypes.data, 1)
    assert al.alcGetError(device) == ALC.INVALID_VALUE
    al.alcCaptureStart(device)
    eventually(is_loud)
    assert is_loud() and frequency(samples, 16000) == pytest.approx(440, abs=1)
    assert rms(samples) / 32768 == pytest.approx(0.354, abs=0.01)
    al.alcCaptureStop(device)
    left = available()
    time.sleep(0.05)
    assert available() == left
    assert al.alcCaptureCloseDevice(device) and not al.alcCaptureCloseDevice(device)

"""The microphone."""
import subprocess

import numpy as np
import pytest

from support.audio import RATE, frequency, largest_step, rms, sine
from support.client import eventually
from support.daemon import PINNACTL
from support.sound_files import ffmpeg


def read_tone(client, capture, frames, channels=1):
    """So many frames, from just after the first that are not silent."""
    pieces = []

    def enough():
        piece = np.frombuffer(client.call("capture.read", handle=capture)["pcm"], "<f4")
        if pieces or np.abs(piece).max(initial=0) > 0.1:
            pieces.append(piece.reshape(-1, channels))
        return sum(map(len, pieces[1:])) >= 1.2 * frames
    eventually(enough)
    return np.concatenate(pieces[1:])[-frames:]


def test_a_tone_is_read_back_unbroken_and_the_log_names_the_client(card, on_card):
    daemon = on_card(clock="null")
    client = daemon.connect(name="chat")
    capture = client.call("capture.open", buffer=30)["handle"]
    card.speak(sine(440, 30))
    tone = read_tone(client, capture, RATE)[:, 0]
    predicted = 2 * np.cos(2 * np.pi * 440 / RATE) * tone[1:-1] - tone[:-2]
    assert np.abs(tone[2:] - predicted).max() < 1e-5
    state = client.call("capture.read", handle=capture, frames=0)
    assert state["level"] == pytest.approx(0.5, abs=0.01) and state["dropped"] == 0
    assert 'client "chat" opened the microphone "default"' in daemon.log
    client.call("capture.close", handle=capture)
    assert client.refusal("capture.read", handle=capture).code == "stale_handle"


def test_a_client_that_stops_reading_loses_the_oldest(card, on_card):
    client = on_card(clock="null").connect()
    capture = client.call("capture.open", device="mic", buffer=0.05)["handle"]
    card.speak(np.linspace(0.1, 0.9, 30 * RATE))

    def peek():
        return client.call("capture.read", handle=capture, frames=0)
    first = eventually(lambda: peek()["level"] > 0.1 and peek()["dropped"])
    eventually(lambda: peek()["dropped"] > first + RATE / 2)
    state = client.call("capture.read", handle=capture)
    kept = np.frombuffer(state["pcm"], "<f4")
    assert len(kept) == pytest.approx(0.05 * RATE, abs=1) and state["buffered"] == 0
    assert kept[-1] == np.float32(state["level"])  # the newest, since the ramp only rises


@pytest.mark.parametrize("converted", [False, True], ids=["by the system", "by the daemon"])
def test_any_rate_and_channels(card, on_card, one_format, converted):
    client = on_card(clock="null", env=one_format if converted else None).connect()
    card.speak(sine(300, 30))
    for rate, channels in [(2000, 1), (11025, 3)] + [(8000, 32), (96000, 1)] * (not converted):
        capture = client.call("capture.open", rate=rate, channels=channels, buffer=3)["handle"]
        tone = read_tone(client, capture, rate // 4, channels)[:, :3]
        assert frequency(tone[:, 0], rate) == pytest.approx(300, abs=1)
        assert rms(tone) == pytest.approx(0.5 / 2**0.5, rel=0.02)
        client.call("capture.close", handle=capture)
    assert client.refusal("capture.open", device="nothing").code == "not_found"
    assert "capture_bytes" in client.refusal("capture.open", channels=32, buffer=60).message


def test_a_capture_is_apart_from_the_mix_until_it_is_played(card, on_card):
    client, ear = on_card().connect(), card.listen("speakers")
    capture = client.call("capture.open")["handle"]
    card.speak(sine(440, 30))
    read_tone(client, capture, RATE // 4)
    assert not ear.heard().any()
    voice = client.play(capture, position=[1, 0, 0])
    heard = eventually(lambda: largest_step(now := ear.sound(0.2)) < 0.035 and [now])[0]
    assert frequency(heard[:, 1]) == pytest.approx(440, rel=0.01) and rms(heard)[0] < 1e-4
    client.call("capture.close", handle=capture)
    ended = client.wait_event("voice.ended")
    assert (ended["handle"], ended["reason"]) == (voice, "finished")


def test_a_voice_of_a_microphone_stays_live_while_it_is_held(on_card):
    client = on_card(clock="null").connect()
    capture = client.call("capture.open", device="mic")["handle"]
    client.call("bus.set", name="dialogue", paused=True)
    voice = client.play(capture, bus="dialogue")
    eventually(lambda: client.call("voice.get", handle=voice)["seconds"] > 0.3)
    eventually(lambda: client.call("voice.get", handle=voice)["buffered"] < 0.1 * RATE)


def test_an_input_that_drops_out_fails_its_recording_and_comes_back(card, on_card, tmp_path):
    client, path = on_card(clock="null").connect(), tmp_path / "voice.wav"
    capture = client.call("capture.open", device="mic")["handle"]
    recording = client.call("record.start", path=str(path), source=capture)["handle"]
    eventually(lambda: client.call("record.get", handle=recording)["frames"])
    card.suspend("mic_feed")
    ended = client.wait_event("record.ended")
    assert ended["error"]["code"] == "device" and "dropped" in ended["error"]["message"]
    assert client.refusal("record.stop", handle=recording).code == "device"
    assert len(ffmpeg(path, "-f", "f32le", "-")) == 4 * ended["frames"] > 0

    card.suspend("mic_feed", False)
    card.speak(sine(440, 30))
    assert frequency(read_tone(client, capture, RATE // 4)[:, 0]) == pytest.approx(440, abs=1)


def test_pinnactl_records_the_microphone_with_its_level(card, on_card, tmp_path):
    daemon, path = on_card(clock="null"), tmp_path / "voice.flac"
    card.speak(sine(440, 30))
    printed = subprocess.run([PINNACTL, "record", path, "--input", "mic", "--seconds", "1.5"],
                             env=daemon.env, text=True, stdout=subprocess.PIPE, check=True).stdout
    assert printed.splitlines() == ["1 s, peak -6 dB", f"recorded 1.50 s to {path}"]
    recorded = np.frombuffer(ffmpeg(path, "-f", "f32le", "-"), "<f4")
    assert len(recorded) == 1.5 * RATE
    assert frequency(recorded[RATE:]) == pytest.approx(440, abs=1)


def test_inputs_that_outrun_the_daemon_lose_frames_and_it_keeps_answering(on_card, one_format):
    client = on_card(clock="null", env=one_format).connect()
    captures = [client.call("capture.open", rate=384000, channels=32, buffer=0.01)["handle"]
                for _ in range(3)]
    for capture in captures:
        eventually(lambda: client.call("capture.read", handle=capture, frames=0)["dropped"])
        client.call("capture.close", handle=capture)

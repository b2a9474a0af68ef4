"""What reaches the sound card, and choosing among its outputs."""
import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest

from support.audio import RATE, frequency, rms, share_db, sine
from support.client import eventually
from support.daemon import BUILD, PINNACTL


def hum(daemon, **properties):
    client = daemon.connect()
    client.play(client.load(sine(1000)), loop=True, **properties)
    return client


def device(client):
    return client.call("stats")["device"]


def test_the_example_games_tone_moves_from_left_to_right(card, on_card):
    daemon, ear = on_card(), card.listen("speakers")
    subprocess.run([BUILD / "tools/demos/pinna-example", "1.5"], env=daemon.env, check=True)
    ear.wait_for_silence()
    heard = ear.heard()
    sounding = np.flatnonzero(np.abs(heard).max(axis=1) > 1e-3)
    parts = np.array_split(heard[sounding[0]:sounding[-1]], 5)
    rightness = [rms(part)[1] / rms(part).sum() for part in parts]
    assert rightness == sorted(rightness) and rightness[0] < 0.25 and rightness[-1] > 0.75
    assert np.median([frequency(part.sum(axis=1)) for part in parts]) == pytest.approx(440, abs=1)


@pytest.mark.parametrize("azimuth, channel", [(0, 4), (-110, 2)], ids=["centre", "back left"])
def test_a_source_is_in_its_own_speaker_of_the_surround_output(card, on_card, azimuth, channel):
    ear, angle = card.listen("surround", 6), np.radians(azimuth)
    hum(on_card("--layout", "5.1", "--device", "surround"),
        position=[2 * np.sin(angle), 0, -2 * np.cos(angle)])
    levels = rms(ear.sound())
    assert levels[channel] > 0.1 and np.delete(levels, channel).max() < 1e-4


def test_a_device_with_fewer_channels_gets_a_mix_down(card, on_card, one_format):
    daemon, ear = on_card("--layout", "5.1", env=one_format), card.listen("speakers")
    hum(daemon, position=[0, 0, -1])
    left, right = rms(ear.sound())
    assert "2 channels" in daemon.log
    assert left == pytest.approx(right) and left > 0.05


def test_a_device_at_another_rate_is_converted_to(card, on_card, one_format):
    daemon, ear = on_card("--rate", 32000, env=one_format), card.listen("speakers")
    client = daemon.connect()
    client.play(client.load(sine(1000, rate=32000)), loop=True, pan=-1)
    eventually(lambda: share_db(ear.sound(0.2)[:, 0], 1100, 24000) < -80)
    assert "48000 Hz" in daemon.log
    left = ear.sound(0.2)[:, 0]
    assert frequency(left) == pytest.approx(1000, abs=1)
    assert rms(left) == pytest.approx(0.5 / 2**0.5, rel=0.01)


def test_switching_listing_and_closing(card, on_card):
    speakers, headphones = card.listen("speakers"), card.listen("headphones")
    client = hum(on_card())
    speakers.sound()
    listed = client.call("device.list")
    assert [(each["id"], each["default"]) for each in listed["outputs"]] == [
        ("default", True), ("speakers", False), ("headphones", False), ("surround", False)]
    assert [each["id"] for each in listed["inputs"]] == ["default", "mic"]

    assert client.call("device.use", id="PHONES") == {"device": "headphones"}
    assert client.wait_event("device.changed") == {"device": "headphones"}
    assert frequency(headphones.sound()[:, 0]) == pytest.approx(1000, abs=2)
    speakers.wait_for_silence()

    card.suspend("surround")
    marker = card.folder / "made by a device name"
    for wanted, code in [("nothing", "not_found"), ("s", "invalid"), ("mic", "device"),
                         ("surround", "device"), (f"file:'{marker}',raw", "not_found")]:
        assert client.refusal("device.use", id=wanted).code == code
    assert device(client) == "headphones" and not marker.exists()
    headphones.sound()

    client.call("device.close")
    assert client.wait_event("device.changed") == {"device": None}
    headphones.wait_for_silence()
    before = client.call("stats")["time"]
    eventually(lambda: client.call("stats")["time"] > before + RATE / 10)
    assert client.call("device.use") == {"device": "default"}
    speakers.sound()


def test_pinnactl_lists_and_switches(card, on_card):
    daemon = on_card()
    card.unplug("speakers")

    def devices(*words, options=()):
        return subprocess.run([PINNACTL, *options, "devices", *words], env=daemon.env, text=True,
                              capture_output=True)
    lines = devices("--use", "head").stdout.splitlines()
    assert "output headphones: up to 8 channels, playing" in lines
    assert "input mic: up to 32 channels" in lines and not any("speakers" in x for x in lines)
    assert len(json.loads(devices(options=["--json"]).stdout)["outputs"]) == 3
    refused = devices("--use", "speakers")
    assert refused.returncode == 1 and "speakers" in refused.stderr


def test_gaps_are_counted_and_raise_the_latency(card, on_card):
    daemon = on_card("--latency", 0.02)
    client, ear = hum(daemon), card.listen("speakers")

    def starve():
        ear.sound(0.02)
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(0.08)
        daemon.process.send_signal(signal.SIGCONT)
        return "raising the latency" in daemon.log
    eventually(starve)
    assert client.call("stats")["underruns"] >= 3
    eventually(lambda: daemon.log.count("playing on") >= 2)
    latencies = [int(line.split()[-4]) for line in daemon.log.splitlines() if "playing on" in line]
    assert latencies[1] >= 1.8 * latencies[0]
    ear.sound()


@pytest.mark.unsanitized
def test_the_output_alone_has_real_time_priority_where_it_is_granted(card, on_card):
    granted = subprocess.run(["chrt", "--fifo", "1", "true"], capture_output=True).returncode == 0
    # Gaps raise a lower latency, and the old output then plays on beside the new one for a moment.
    daemon = on_card("--latency", 0.2)
    hum(daemon).call("capture.open")
    card.listen("speakers").sound()
    threads = os.listdir(f"/proc/{daemon.process.pid}/task")
    assert sum(os.sched_getscheduler(int(each)) == os.SCHED_FIFO for each in threads) == granted

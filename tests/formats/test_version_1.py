"""What users stored with the first release still opens. The files in v1/ must never change."""
from pathlib import Path

import pytest
from pytest import approx

from support.audio import RATE, frequency, rms
from support.programs import read_wav

V1 = Path(__file__).parent / "v1"
HUM_HZ, HUM_RMS = 250, 0.5 / 2 ** 0.5


def assert_tone(samples, pitch, volume):
    assert frequency(samples) == approx(HUM_HZ * pitch, abs=1)
    assert rms(samples) == approx(HUM_RMS * volume, rel=0.03)


def assert_engine(out):
    assert_tone(out[:, 0], 2, 0.5)
    assert_tone(out[:, 1], 6, 0.5)


def test_bank(client):
    client.call("bank.load", path=str(V1 / "bank.json"))
    bus = client.call("bus.get", name="vehicles")
    assert (bus["parent"], bus["lowpass"], bus["duck"]["by"]) == ("effects", 8000, "dialogue")
    client.call("cue.play", name="engine")
    assert_engine(client.render(9216)[1024:])


def test_configuration(start):
    client = start("--config", V1 / "pinnad.json").connect()
    profile = client.call("profile.get")
    assert (profile["spatial"], profile["balance"], profile["ceiling"]) == ("hrtf", 0.25, -6)
    client.play(client.call("sound.load", path="hum.wav")["handle"], loop=True, pan=1)
    out = client.render(8192)
    assert out.shape[1] == 4 and frequency(out[:, 1], 44100) == approx(HUM_HZ, abs=1)


def test_room(sandbox, daemon):
    probe = sandbox.use(daemon).json("probe", V1 / "room.json", "source=1,1,1", "listener=5,1,1")
    assert probe["t30"][3] == approx(0.48, rel=0.15)


@pytest.mark.parametrize("command, name", [("run", "script.txt"), ("replay", "script.trace")])
def test_script_and_its_trace(sandbox, command, name):
    sandbox.run(command, V1 / name, "--out", "out.wav")
    out = read_wav(sandbox.folder / "out.wav")

    def around(seconds):
        return out[int((seconds - 0.1) * RATE):int((seconds + 0.1) * RATE)]
    assert_tone(around(0.25)[:, 0], 1, 1)
    assert_tone(around(0.75)[:, 0], 2, 0.5)
    assert_engine(around(1.3))

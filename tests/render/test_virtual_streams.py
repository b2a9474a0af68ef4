"""A stream that is not heard is not decoded, and is in the right place when it is heard again."""
import numpy as np
import pytest

from support.audio import BLOCK, RATE, noise
from support.client import eventually
from support.sound_files import load, run, wav, write

SAMPLES = np.stack([noise(8, seed=1), noise(8, seed=2)], axis=1)


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "a.wav", wav(SAMPLES))


def buffered(client, voice):
    return client.call("voice.get", handle=voice)["buffered"]


@pytest.mark.parametrize("quiet, loud", [
    ({"volume": 0}, {"volume": 1}), ({"muted": True}, {"muted": False}),
    ({"position": [500, 0, 0]}, {"position": [1, 0, 0]})])
def test_it_decodes_nothing_and_comes_back_like_the_loaded_file(start, path, quiet, loud):
    def perform(stream):
        client = start().connect()
        voice = client.play(load(client, path, stream=stream)["handle"], loop=True, pitch=3,
                            **quiet)
        client.skip(3 * RATE)
        assert buffered(client, voice) == 0
        client.call("voice.set", handle=voice, **loud)
        audio = client.render(RATE // 4)
        assert audio.any() and (buffered(client, voice) > RATE) == stream
        return audio
    assert np.allclose(perform(True), perform(False), atol=1e-6)


@pytest.mark.alone
def test_in_real_time_it_keeps_its_place_to_the_frame(start, path, tmp_path):
    client = start(clock="null").connect()
    sound = load(client, path, stream=True)["handle"]
    recording = client.call("record.start", path=str(tmp_path / "out.wav"), source="scene")
    at = client.call("sync")["time"] + RATE // 4
    client.play(sound, at=at, pan=-1)
    layer = client.play(sound, at=at, pan=1, volume=0, offset=0, loop=True)

    def wait_for(seconds):
        eventually(lambda: client.call("sync")["time"] > at + seconds * RATE)
    wait_for(2.1)  # past all that it can have decoded before its first block
    assert buffered(client, layer) == 0
    client.call("voice.set", handle=layer, volume=1)
    wait_for(2.6)
    client.call("record.stop", handle=recording["handle"])
    audio = np.frombuffer(run("sox", "-V1", tmp_path / "out.wav", "-t", "f32", "-"), "<f4")
    audio = audio.reshape(-1, 2)
    audio = audio[np.argmax(audio[:, 0] != 0):]
    assert np.allclose(audio[-BLOCK:], SAMPLES[len(audio) - BLOCK:len(audio)], atol=1e-4)

"""`pan` on buses and scenes."""
import numpy as np
import pytest

from support.audio import RATE, constant, db, largest_step


def play_level(client, channels=2, **params):
    return client.play(client.load(np.tile(constant(0.1)[:, None], channels)), loop=True, **params)


@pytest.mark.parametrize("method, target", [("bus.set", {"name": "music"}), ("scene.set", {})])
def test_a_pan_turns_the_other_side_down(client, method, target):
    play_level(client, bus="music")
    audio = [client.render(1024)]
    for pan, wanted in (-1, [0.5, 0]), (0.5, [0.25, 0.5]), (0, [0.5, 0.5]):
        client.call(method, pan=pan, **target)
        audio.append(client.render(1024))
        assert list(audio[-1][-1]) == wanted
    assert largest_step(np.concatenate(audio)) < 0.002
    client.call("batch", at=4096 + 100, calls=[[method, {"pan": 1, "fade": 0.1, **target}]])
    left = client.render(0.2 * RATE)[:, 0]
    assert left[[99, 2499, 4899]] == pytest.approx([0.5, 0.25, 0], abs=1e-6) and left[100] < 0.5


def test_pans_multiply_are_explained_and_give_way_to_mono(client):
    client.call("bus.set", name="music", pan=-0.5)
    client.call("scene.set", pan=0.75)
    voice = play_level(client, bus="music")
    heard = client.render(1024)[-1]
    assert list(heard) == [0.125, 0.25]
    explained = client.call("voice.explain", handle=voice)
    stages = {each["name"]: each["db"] for each in explained["stages"]}
    assert stages["pan music"] + stages["scene pan"] == pytest.approx(
        db(np.linalg.norm(heard) / np.linalg.norm([0.5, 0.5])), abs=0.01)
    client.call("profile.set", mono=True)
    assert client.render(2048)[-1] == pytest.approx([0.5, 0.5])


def test_on_surround_speakers_the_centre_stays(start):
    client = start("--layout", "5.1").connect()
    client.call("scene.set", pan=1)
    play_level(client, channels=6)
    assert list(client.render(1024)[-1]) == [0, 0.5, 0.5, 0.5, 0, 0.5]

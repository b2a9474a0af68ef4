"""Assets in a pack, through libpinna and Python."""
import array
import sys

import numpy as np
import pytest

from support.audio import RATE, sine
from support.daemon import ROOT
from support.sound_files import music, wav

sys.path.insert(0, str(ROOT / "client-lib/python"))

import pinna  # noqa: E402

SMALL = ("--limit", "message_bytes=4096", "--limit", "client_sound_bytes=8000000")


def test_a_game_in_c(sandbox, start):
    (sandbox.folder / "pack.bin").write_bytes(bytes(1000) + wav(sine(750, 0.1)))
    sandbox.use(start(*SMALL)).game("packs").finish()


@pytest.fixture
def game(start):
    with pinna.connect(start(*SMALL).socket, start="never") as client:
        yield client


def rendered(game, sound, frames):
    voice = game.voice.play(sound)
    pcm = game.render(frames, format="int16")["pcm"]
    game.voice.stop(voice)
    game.render(1024)
    return np.frombuffer(pcm, "<i2").reshape(-1, 2)[:frames]


def test_python_loads_a_sound_of_any_size_from_anywhere(game, tmp_path):
    samples = (music(0.2) * 32767).astype("<i2")
    data, shape = wav(samples), dict(rate=RATE, channels=2)
    (tmp_path / "pack").write_bytes(b"head" + data + b"tail")
    with game.frame():
        in_frame = [game.load(data), game.sound.load(data=data, stream=True)["handle"]]
    for sound in [
            *in_frame, game.load(memoryview(data)),
            game.load(tmp_path / "pack", byte_offset=4, byte_length=len(data)),
            game.sound.load(pcm=samples, format="int16", **shape)["handle"],
            game.sound.load(pcm=samples / 32768, **shape)["handle"]]:
        assert np.array_equal(rendered(game, sound, len(samples)), samples)
    bank = '{"version": 1, "cues": {"tune": {"sounds": ["tune.wav"]}}}'
    assert game.bank.load(data=bank.encode(), sounds={"tune.wav": sound})["cues"] == 1
    with pytest.raises(TypeError, match="int16"):
        game.sound.load(pcm=array.array("f", [0, 1]), format="int16", **shape)


def test_an_uploaded_file_that_is_named_amb_is_a_sound_field(start, tmp_path):
    daemon = start("--tcp", "127.0.0.1:0", "--token-file", tmp_path / "token")
    (tmp_path / "a.AMB").write_bytes(wav(np.zeros((100, 4))))
    token = (tmp_path / "token").read_text().strip()
    with pinna.connect("tcp://%s:%d" % daemon.tcp, token=token) as game:
        assert game.sound.get(game.load(tmp_path / "a.AMB"))["sound_field"]


def test_python_gives_the_cause_of_a_refused_upload_and_leaves_nothing(game):
    with pytest.raises(pinna.Error, match="client_sound_bytes"):
        game.load(bytes(8000001))
    with pytest.raises(pinna.Error, match="rate"):
        game.sound.load(pcm=bytes(8000), rate=1, channels=1)
    with game.frame():
        sound = game.load(bytes(8000001))
    game.sync()
    assert [(event.params["handle"], event.params["code"]) for event in game.events()] == [
        (sound, "limit")]
    assert game.stats()["sound_bytes"] == 0

"""Sound fields, through pinnactl."""
import json

import numpy as np
import pytest

from support.audio import db, noise, rms
from support.programs import read_wav
from support.sound_files import plane_wave, wav, write
from support.traces import begin_trace, end_trace, replay

AMBIX, FUMA = plane_wave(noise(0.05, 0.1), 90), plane_wave(noise(0.05, 0.1), 90, fuma=True)


def test_play_and_scripts_take_a_convention(sandbox, daemon):
    write(sandbox.folder / "a.wav", wav(AMBIX))
    (sandbox.folder / "script").write_text("play a.wav ambisonic=ambix\n")
    sandbox.run("run", "script", "--out", "out.wav")
    sandbox.use(daemon).run("--scene", "game", "play", "--detach", "a.wav", "ambisonic=ambix")
    for heard in (read_wav(sandbox.folder / "out.wav"), daemon.connect().render(2400)):
        assert db(rms(heard)[1] / rms(heard)[0]) == pytest.approx(17.7, abs=0.1)


@pytest.mark.parametrize("loads_first", [False, True])
def test_a_trace_carries_fields_and_a_banks_responses(sandbox, daemon, loads_first):
    files = {"a.wav": wav(AMBIX), "b.amb": wav(FUMA), "hall.wav": wav(noise(0.01, 0.05)),
             "bank.json": json.dumps({
                 "version": 2,
                 "buses": {"hall": {"effects": [{"type": "convolution", "sound": "hall.wav"}]}},
                 "cues": {"a": {"sounds": ["a.wav"], "ambisonic": "ambix", "bus": "hall"},
                          "b": {"sounds": ["b.amb"]}}}).encode()}
    paths = {name: str(write(sandbox.folder / name, data)) for name, data in files.items()}
    game = daemon.connect(scene="game")
    tracer = None if loads_first else begin_trace(sandbox.use(daemon), "game")
    game.call("bank.load", path=paths["bank.json"])
    sounds = [game.call("sound.load", **keys)["handle"] for keys in (
        dict(path=paths["b.amb"]), dict(path=paths["a.wav"], ambisonic="ambix"),
        dict(data=wav(FUMA), ambisonic="fuma"),
        dict(data=wav(FUMA), ambisonic="fuma", stream=True))]
    game.skip(4096)
    tracer = tracer or begin_trace(sandbox.use(daemon), "game")
    for sound in sounds:
        game.play(sound)
    for name in "ab":
        game.call("cue.play", name=name)
    original = game.render(4096)
    end_trace(tracer)
    for name in files:
        (sandbox.folder / name).unlink()
    start = 0 if loads_first else 4096
    assert original.any()
    assert np.allclose(replay(sandbox)[start:start + 4096], original, atol=1e-6)

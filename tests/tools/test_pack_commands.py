"""Assets in a pack, through pinnactl."""
import json

import numpy as np
import pytest

from support.audio import RATE, noise
from support.client import PATIENCE
from support.daemon import PINNACTL
from support.sound_files import wav
from support.traces import begin_trace, end_trace, replay

BANK = json.dumps({"version": 1, "cues": {"door": {"sounds": ["door.wav"]}}})
DOOR = wav(noise(0.05))


def check_piped(sandbox, text):
    check = sandbox.spawn(PINNACTL, "bank", "check", "-")
    return "".join(check.communicate(text, PATIENCE)), check.returncode


def test_bank_check_reads_a_pipe(sandbox):
    said, status = check_piped(sandbox, BANK)
    assert status == 0 and "cues 1" in said and "not checked: 1" in said
    (sandbox.folder / "door.wav").write_bytes(DOOR)
    said, status = check_piped(sandbox, BANK)
    assert status == 0 and "not checked" not in said
    said, status = check_piped(sandbox, BANK.replace('"sounds"', '"volme": 1, "sounds"'))
    assert status == 1 and "cues.door.volme" in said
    (sandbox.folder / "door.wav").write_text("not a sound")
    said, status = check_piped(sandbox, BANK)
    assert status == 1 and "cues.door.sounds[0]" in said


def test_play_takes_a_part_of_a_pack(sandbox, daemon):
    (sandbox.folder / "pack").write_bytes(bytes(9) + DOOR + bytes(9))
    sandbox.use(daemon).run("--scene", "game", "play", "--detach", "--byte-offset", 9,
                            "--byte-length", len(DOOR), "pack")
    heard = daemon.connect().render(2400)[:2400, 0]
    assert np.allclose(heard, noise(0.05) * 0.5 ** 0.5, atol=1e-6)


@pytest.mark.parametrize("loads_first", [False, True])
def test_a_trace_carries_parts_uploads_and_banks_from_memory(sandbox, daemon, loads_first):
    (sandbox.folder / "pack").write_bytes(bytes(10**6) + DOOR + bytes(9))
    game, pcm = daemon.connect(scene="game"), (noise(0.05) * 32767).astype("<i2").tobytes()
    tracer = None if loads_first else begin_trace(sandbox.use(daemon), "game")
    door = game.call("sound.load", path=str(sandbox.folder / "pack"), byte_offset=10**6,
                     byte_length=len(DOOR))["handle"]
    game.call("bank.load", data=BANK.encode(), sounds={"door.wav": door}, name="level")
    upload = game.call("upload.open", bytes=len(pcm))["handle"]
    game.call("upload.write", handle=upload, data=pcm[:1001])
    tracer = tracer or begin_trace(sandbox.use(daemon), "game")
    game.call("upload.write", handle=upload, data=pcm[1001:])
    game.play(game.call("sound.load", upload=upload, rate=RATE, channels=1,
                        format="int16")["handle"], pan=1)
    game.call("cue.play", name="door")
    original = game.render(4096)
    end_trace(tracer)
    (sandbox.folder / "pack").unlink()
    assert (sandbox.folder / "game.trace").stat().st_size < 10**5
    assert original.any() and np.array_equal(replay(sandbox)[:4096], original)

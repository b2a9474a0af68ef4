"""Speed, queues and markers, through pinnactl."""
import numpy as np

from support.audio import noise
from support.sound_files import cue_points, wav
from support.traces import begin_trace, end_trace, replay


def test_play_prints_markers_as_plain_text(sandbox, start):
    points = cue_points((1, 0, b"Halt!"), (2, 900, b"Who\x1b[2J?"))
    (sandbox.folder / "line.wav").write_bytes(wav(noise(0.05), extra=points))
    sandbox.use(start(clock="null"))
    first, second = sandbox.run("play", "line.wav", "speed=2", "progress_events=true").splitlines()
    assert first == "Halt!" and second.startswith("Who") and "\x1b" not in second


def test_a_trace_carries_a_queue_that_was_there_before_it(sandbox, daemon):
    game = daemon.connect(scene="game")
    lines = [game.load(noise(0.04, seed=n), markers=[{"seconds": 0, "name": f"line-{n}"}])
             for n in range(2)]
    game.call("bus.set", name="dialogue", speed=2)
    game.call("cue.define", name="both", queue="speech", layers=[{"sounds": [n]} for n in lines])
    game.play(lines[0], queue="speech", bus="dialogue", progress_events=True)
    game.call("cue.play", name="both")
    emitter = game.call("emitter.create")["handle"]
    game.play(lines[1], emitter=emitter, loop=True, speed=0.5)
    tracer = begin_trace(sandbox.use(daemon), "game")
    game.play(lines[1], queue="speech", speed=1.5)
    game.call("voice.stop_all", emitter=emitter, at=1000)
    original = game.render(5120)
    end_trace(tracer)
    assert b"line-1" in (sandbox.folder / "game.trace").read_bytes()
    assert original[4000].any() and np.allclose(replay(sandbox)[:5120], original, atol=1e-6)

"""Tracing a scene with pinnactl, and rendering the trace."""
import signal

from support.client import PATIENCE
from support.daemon import PINNACTL
from support.programs import read_wav


def begin_trace(sandbox, scene):
    tracer = sandbox.spawn(PINNACTL, "--scene", scene, "trace", "game.trace")
    assert "tracing" in tracer.stderr.readline()
    return tracer


def end_trace(tracer):
    tracer.send_signal(signal.SIGINT)
    assert tracer.wait(PATIENCE) == 0, tracer.stderr.read()


def replay(sandbox, name="game.trace"):
    sandbox.run("replay", name, "--out", "replay.wav")
    return read_wav(sandbox.folder / "replay.wav")

"""On a shared daemon that keeps real time, with no call that flushes."""
import os
import signal
import time

import numpy as np
import pytest

from support.audio import RATE, rms, sine
from support.client import eventually
from support.daemon import BUILD
from support.openal import AL, ALC, Player

unsanitized = pytest.mark.unsanitized


def sounding_sides(sandbox):
    def connect():
        try:
            return sandbox.connect()
        except OSError:
            return None
    client = eventually(connect)
    recording = client.call("record.start", max_seconds=0.05)["handle"]
    eventually(lambda: client.call("record.get", handle=recording)["ended"])
    pcm = client.call("record.stop", handle=recording)["pcm"]
    client.close()
    return list(rms(np.frombuffer(pcm, "<f4").reshape(-1, 2)) > 0.01)


@unsanitized
def test_each_change_is_heard_and_an_end_is_seen(live, sandbox):
    source = live.play(sine(440, 0.1), LOOPING=1, POSITION=(1, 0, 0))
    eventually(lambda: sounding_sides(sandbox) == [False, True])
    live.set("Listener", None, ORIENTATION=(0, 0, 1, 0, 1, 0))
    eventually(lambda: sounding_sides(sandbox) == [True, False])
    live.alcDevicePauseSOFT(live.device)
    eventually(lambda: sounding_sides(sandbox) == [False, False])
    live.set("Source", source, LOOPING=0)
    assert live.get(source, "SOURCE_STATE") == AL.PLAYING
    live.alcDeviceResumeSOFT(live.device)
    eventually(lambda: live.get(source, "SOURCE_STATE") == AL.STOPPED)


@unsanitized
def test_no_call_waits_for_a_frozen_daemon(live, sandbox):
    source = live.play(sine(440, 60), POSITION=(1, 0, 0))
    eventually(lambda: live.get(source, "SAMPLE_OFFSET"))
    os.kill(*sandbox.daemons(), signal.SIGSTOP)
    for step in range(300):
        live.set("Source", source, GAIN=0.5 + step % 2 / 2, POSITION=(-1, 0, 0))
        assert live.get(source, "SOURCE_STATE") == AL.PLAYING and live.get(source, "SAMPLE_OFFSET")
        live.buffer(np.zeros(9000))
    os.kill(*sandbox.daemons(), signal.SIGCONT)
    eventually(lambda: sounding_sides(sandbox) == [True, False])


@unsanitized
def test_the_sound_comes_back_after_a_restart_and_a_stream_goes_on_meanwhile(live, sandbox):
    echo = live.play(sine(440, 0.1), LOOPING=1, POSITION=(-1, 0, 0),
                     DIRECT_FILTER=live.filter("LOWPASS", GAIN=0.0))
    live.send(echo, live.slot("EQUALIZER"))
    stream = live.source(POSITION=(1, 0, 0))
    live.queue(stream, *[live.buffer(sine(440, 0.1))] * 900)
    live.alSourcePlay(stream)
    eventually(lambda: sounding_sides(sandbox) == [True, True])
    os.kill(*sandbox.daemons(), signal.SIGKILL)
    before, started = live.get(stream, "SAMPLE_OFFSET"), time.monotonic()
    eventually(lambda: not sandbox.daemons())
    eventually(lambda: sounding_sides(sandbox) == [True, True])
    played = (live.get(stream, "SAMPLE_OFFSET") - before) / RATE
    assert 0.9 < played < time.monotonic() - started + 0.5
    assert live.get(stream, "BUFFERS_PROCESSED") >= 9


@unsanitized
def test_the_players_profile_chooses_the_hrtf_unless_the_program_does(opened, sandbox, start):
    daemon = start(clock="null", config={"profile": {"spatial": "hrtf"}})
    sandbox.use(daemon)
    players = opened(Player), opened(Player, HRTF_SOFT=0)
    assert [each.device_integer(each.device, ALC.HRTF_SOFT) for each in players] == [1, 0]


@pytest.mark.parametrize("device", ["loopback", "default"])
def test_threads_that_make_random_calls_at_once_break_nothing(sandbox, device):
    process = sandbox.spawn(BUILD / "tests/openal/threads", device)
    assert process.communicate(timeout=120) == ("", "") and process.returncode == 0


@unsanitized
def test_pinna_openal_runs_a_program_that_was_linked_to_the_systems(sandbox):
    launcher = BUILD / "client-lib/openal/pinna-openal"
    program = ("import ctypes; get = ctypes.CDLL('libopenal.so.1').alGetString; "
               f"get.restype = ctypes.c_char_p; print(get({AL.RENDERER}).decode()); exit(7)")
    process = sandbox.spawn(launcher, "python3", "-c", program)
    assert (process.communicate()[0], process.returncode) == ("Pinna\n", 7)
    assert "usage" in sandbox.spawn(launcher).communicate()[1]

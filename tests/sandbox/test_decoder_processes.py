"""Files are parsed in child processes, which may die at any time."""
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from fuzz import media_seeds
from support.audio import RATE
from support.client import Refused, eventually
from support.daemon import is_running
from support.ears import KEMAR
from support.neighbour import Neighbour
from support.sound_files import encode, load, music, wav, write


def kill_children(daemon):
    for child in daemon.children:
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)


def test_a_child_is_confined_and_ends_with_the_daemon(daemon, client, tmp_path):
    path = write(tmp_path / "a.wav", wav(music(1)))
    client.play(load(client, path, stream=True)["handle"])
    client.skip(256)
    [child] = [child for child in daemon.children if daemon.files_of(child) == [str(path)]]
    assert "Seccomp:\t2" in Path(f"/proc/{child}/status").read_text()
    os.kill(child, signal.SIGSTOP)
    children = daemon.children
    daemon.kill()
    eventually(lambda: not any(map(is_running, children)))


@pytest.mark.unsanitized
def test_an_idle_daemon_keeps_one_small_child(daemon, client, tmp_path):
    for index in range(20):
        client.notify("sound.load", path=str(write(tmp_path / f"{index}", wav(music(0.01)))))
    client.call("sync")
    used = set(daemon.children)
    eventually(lambda: len(daemon.children) == 1 and len(used - set(daemon.children)) > 0)
    eventually(lambda: daemon.resident_bytes < 20e6)


def test_streams_and_loads_go_on_when_their_processes_are_killed(daemon, client, tmp_path):
    samples = music(4)
    path = encode(write(tmp_path / "a.wav", wav(samples)), {"a.flac": ""})["a.flac"]
    client.play(load(client, path, stream=True)["handle"])
    audio = []
    for _ in range(4):
        audio.append(client.render(187 * 256))
        kill_children(daemon)
        assert load(client, path)["frames"] == len(samples)
    audio = np.concatenate(audio)
    assert np.allclose(audio, samples[:len(audio)], atol=1e-6)


def test_in_real_time_nothing_of_a_kill_is_heard(start, tmp_path):
    daemon = start(clock="null")
    neighbour = Neighbour(daemon, tmp_path / "heard.wav", streamed=True)
    for _ in range(4):
        neighbour.wait(0.6)
        kill_children(daemon)
    neighbour.check_unharmed()


def test_a_sofa_file_that_crashes_libmysofa_is_refused(client, tmp_path):
    damaged = bytearray(KEMAR.read_bytes())
    damaged[15953] = 71
    path = str(write(tmp_path / "ears.sofa", damaged))
    error = client.refusal("scene.set", spatial="hrtf", hrtf=path)
    assert error.code == "bad_file" and path in error.message


def corrupt(content, random):
    """Most changes fall near the start, where the headers are."""
    content = bytearray(content)
    for _ in range(random.choice([1, 1, 2, 8, 40])):
        at = random.integers(min(len(content), random.choice([64, 512, 20000, len(content)])))
        kind = random.integers(8)
        if kind < 5:
            content[at] = random.integers(256)
        elif kind < 7:
            content[at:at + 4] = random.choice([0, 127, 255]).astype("u1").tobytes() * 4
        else:
            del content[at + 1:at + random.integers(1, len(content) + 1)]
    return content


@pytest.mark.parametrize("count", [
    48, pytest.param(2000, marks=pytest.mark.skipif("PINNA_EVERY_CORRUPTION" not in os.environ,
                                                    reason="it takes minutes"))])
def test_corrupt_files_give_a_sound_or_an_error_and_no_one_else_hears(start, tmp_path, count):
    media_seeds.main(tmp_path / "samples")
    samples = [KEMAR, *sorted((tmp_path / "samples").iterdir())]
    daemon = start(clock="null", config={"limits": {"decoder_seconds": 3}})
    neighbour = Neighbour(daemon, tmp_path / "heard.wav", streamed=True)
    client = daemon.connect(events=False)
    outcomes = {}
    for seed in range(count):
        sample = samples[seed % len(samples)]
        content = corrupt(sample.read_bytes(), np.random.default_rng(seed))
        path = write(tmp_path / f"{seed}", content)
        try:
            if sample == KEMAR:
                client.call("scene.set", spatial="hrtf", hrtf=str(path))
            else:
                sound = load(client, path, stream=seed // len(samples) % 2 == 1)["handle"]
                client.play(sound, position=[1, 0, 0])
                time.sleep(0.01)
                client.call("voice.stop_all")
                client.call("sound.free", handle=sound)
            outcome = "sound"
        except Refused as error:
            outcome = error.code
        outcomes[outcome] = outcomes.get(outcome, 0) + 1
        path.unlink()
    print(outcomes, *(f"{daemon.log.count(text)} {text}" for text in ("crashed", "no answer")))
    assert {"sound", "bad_file"} <= set(outcomes) <= {"sound", "bad_file", "limit", "unsupported"}
    assert "impossible" not in daemon.log
    assert neighbour.check_unharmed() > RATE // 4

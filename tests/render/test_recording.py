"""Recordings of the mix, under the manual clock."""
import os
import resource

import numpy as np
import pytest

from support.audio import BLOCK, RATE, frequency, noise, sine
from support.client import eventually
from support.sound_files import ffmpeg


def decoded(path):
    return np.frombuffer(ffmpeg(path, "-f", "f32le", "-"), "<f4").reshape(-1, 2)


def record(client, path=None, **params):
    return client.call("record.start", **{"path": path and str(path), **params})["handle"]


def test_a_recording_equals_render(start, tmp_path):
    client, path = start(limiter=True).connect(), tmp_path / "out.wav"
    client.play(client.load(noise(peak=2)), loop=True, pitch=0.9, pan=0.3)
    client.skip(BLOCK)
    to_file, to_memory = record(client, path), record(client)
    rendered = client.render(10 * RATE)  # more than the ring holds
    assert client.call("record.stop", handle=to_file)["frames"] == len(rendered)
    assert client.wait_event("record.ended") == {"handle": to_file, "frames": len(rendered),
                                                 "error": None}
    assert np.array_equal(decoded(path), rendered)
    assert client.call("record.stop", handle=to_memory)["pcm"] == rendered.tobytes()
    assert client.refusal("record.stop", handle=to_file).code == "stale_handle"


def test_a_scene_is_recorded_alone(daemon, client):
    other = daemon.connect()
    other.play(other.load(noise()), loop=True)
    client.play(client.load(np.stack([sine(500)] * 2, axis=1)))
    recording = record(client, source="scene")
    client.skip(20 * BLOCK)
    recorded = np.frombuffer(client.call("record.stop", handle=recording)["pcm"], "<f4")
    assert np.array_equal(recorded[::2], sine(500)[:20 * BLOCK])


@pytest.mark.parametrize("name", ["out.flac", "OUT.OGG"])
def test_it_ends_by_itself_at_max_seconds(client, tmp_path, name):
    client.play(client.load(sine(500)), loop=True)
    recording = record(client, tmp_path / name, max_seconds=0.5)
    client.skip(RATE)
    assert client.take_events("record.ended") == [
        {"handle": recording, "frames": RATE // 2, "error": None}]
    assert client.call("record.stop", handle=recording)["frames"] == RATE // 2
    assert client.call("sound.load", path=str(tmp_path / name))["frames"] == RATE // 2
    assert frequency(decoded(tmp_path / name)[:, 0]) == pytest.approx(500, abs=1)


@pytest.mark.parametrize("name", ["full.wav", "full.flac", "full.ogg"])
def test_a_full_disk_is_an_error_and_leaves_a_valid_file(start, tmp_path, name):
    daemon, path = start(), tmp_path / name
    usual = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (40000, usual[1]))
    client = daemon.connect()
    client.play(client.load(noise()), loop=True)
    recording = record(client, path)
    rendered = client.render(5 * RATE)
    refused = client.refusal("record.stop", handle=recording)
    assert refused.code == "io" and name in refused.message
    assert client.wait_event("record.ended")["error"]["code"] == "io"
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, usual)  # a decoder needs more
    assert client.call("sound.load", path=str(path))["frames"] > 4000
    if name == "full.wav":
        assert np.array_equal(decoded(path), rendered[:len(decoded(path))])


@pytest.mark.parametrize("name", ["cut.wav", "cut.flac", "cut.ogg"])
def test_the_file_of_a_killed_daemon_is_valid(daemon, client, tmp_path, name):
    client.play(client.load(noise()), loop=True)
    recording = record(client, tmp_path / name)
    rendered = client.render(2 * RATE)
    eventually(lambda: client.call("record.get", handle=recording)["frames"] > 1.8 * RATE)
    daemon.kill()
    kept = decoded(tmp_path / name)
    assert len(kept) > 1.5 * RATE
    assert np.corrcoef(kept[:RATE, 0], rendered[:RATE, 0])[0, 1] > 0.8


@pytest.mark.parametrize("leave", ["disconnect", "shutdown"])
def test_the_file_is_finished_when_its_client_leaves(daemon, client, tmp_path, leave):
    record(client, tmp_path / "left.flac")
    client.skip(8 * BLOCK)
    if leave == "disconnect":
        client.close()
    daemon.terminate()
    assert daemon.process.wait() == 0
    assert len(decoded(tmp_path / "left.flac")) >= 8 * BLOCK


def test_an_existing_file_is_replaced_only_with_overwrite(client, tmp_path):
    path = tmp_path / "precious.wav"
    path.write_text("precious")
    assert "overwrite" in client.refusal("record.start", path=str(path)).message
    assert path.read_text() == "precious"
    recording = record(client, path, overwrite=True)
    client.skip(BLOCK)
    client.call("record.stop", handle=recording)
    assert len(decoded(path)) == BLOCK and os.listdir(tmp_path) == ["precious.wav"]


def test_what_cannot_be_recorded_is_refused(start, tmp_path):
    client = start(config={"limits": {"recordings": 2}}).connect()
    os.mkfifo(tmp_path / "pipe.wav")
    for params, code, cause in [
        ({"path": f"{tmp_path}/out.mp3"}, "invalid", ".wav"),
        ({"path": f"{tmp_path}/no/out.wav"}, "not_found", "no/out.wav"),
        ({"path": f"{tmp_path}/pipe.wav", "overwrite": True}, "io", "regular file"),
        ({"source": "sceen"}, "invalid", "source"),
        ({"source": client.load(sine(500))}, "invalid", "capture"),
        ({"max_seconds": 3600}, "limit", "recording_bytes"),
    ]:
        refused = client.refusal("record.start", **params)
        assert refused.code == code and cause in refused.message
    assert os.listdir(tmp_path) == ["pipe.wav"]
    first, _ = record(client), record(client)
    assert "recordings" in client.refusal("record.start").message
    client.call("record.stop", handle=first)
    record(client)

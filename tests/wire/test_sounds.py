"""Loading, sharing, limiting, saving and freeing sounds."""
import os
import resource
import signal

import numpy as np
import pytest

from support.audio import RATE, rms, sine
from support.client import eventually
from support.daemon import UNDER_WINE
from support.sound_files import (encode, error_db, ffmpeg, heard, load, music, run, smpl, wav,
                                 write)

MIB = 2**20


def held(client):
    stats = client.call("stats")
    return stats["sounds"], stats["sound_bytes"]


@pytest.mark.parametrize("seconds", [0.5, 4])
def test_a_tone(client, seconds):
    sound = client.call("sound.load", tone=440, seconds=seconds)
    assert (sound["frames"], sound["rate"], sound["channels"]) == (seconds * RATE, RATE, 1)
    audio = heard(client, sound["handle"], seconds * RATE, pan=-1)
    assert np.abs(audio[:, 0] - sine(440, seconds)).max() < 1e-6


def test_get_list_and_free(client, tmp_path):
    samples = music(0.1)
    first = load(client, write(tmp_path / "a.wav", wav(samples)))
    second = client.call("sound.load", data=wav(samples), stream=True)
    assert client.call("sound.get", handle=first["handle"]) == {**first, "markers": []}
    assert client.call("sound.list")["sounds"] == [first, second]
    assert (first["path"], second["path"]) == (str(tmp_path / "a.wav"), None)
    client.play(first["handle"])
    for sound in (first, second):
        client.call("sound.free", handle=sound["handle"])
        assert client.refusal("sound.get", handle=sound["handle"]).code == "stale_handle"
    assert np.array_equal(client.render(5120)[:4800], samples), "its voice plays on"
    assert held(client) == (0, 0)


@pytest.mark.parametrize("params, word", [
    ({}, "one of"), ({"tone": 440, "path": "/a"}, "one of"), ({"tone": 24000}, "tone"),
    ({"pcm": bytes(8), "channels": 1}, "rate"), ({"pcm": bytes(8), "rate": RATE}, "channels"),
    ({"pcm": bytes(12), "rate": RATE, "channels": 2}, "pcm"), ({"path": "a.wav"}, "a.wav"),
    ({"path": "/a", "seconds": 1}, "seconds"), ({"data": b"a", "rate": RATE}, "rate"),
])
def test_a_load_that_makes_no_sense(client, params, word):
    error = client.refusal("sound.load", **params)
    assert error.code == "invalid" and word in error.message


def test_a_leased_sound_is_used_before_it_has_loaded(client, tmp_path):
    samples = music(0.1)
    good, bad, voice = client.call("handles.lease", count=3)["handles"]
    client.notify("sound.load", handle=good, path=str(write(tmp_path / "a", wav(samples))))
    client.notify("voice.play", sound=good)
    described = client.send("sound.get", handle=good)
    client.notify("sound.free", handle=good)
    client.notify("sound.load", handle=bad, path=str(tmp_path / "absent"))
    client.notify("voice.play", sound=bad, handle=voice)
    assert np.array_equal(client.render(4800)[:4800], samples)
    assert client.wait(described)["frames"] == 4800
    assert client.take_events("error")[0]["code"] == "not_found"
    assert {"handle": voice, "reason": "failed"}.items() <= client.wait_event("voice.ended").items()


def test_one_file_is_held_once_by_many_clients(daemon, client, tmp_path):
    samples = music(1)
    path = write(tmp_path / "a.wav", wav(samples))
    (tmp_path / "link").symlink_to(path)
    others = [daemon.connect() for _ in range(6)]
    requests = [other.send("sound.load", path=str(path)) for other in others]
    sound = load(client, tmp_path / "link")
    for other, request in zip(others, requests):
        other.wait(request)
    assert held(client) == (7, samples.nbytes)
    for other in others:
        other.close()
    eventually(lambda: held(client) == (1, samples.nbytes))
    assert np.array_equal(heard(client, sound["handle"], RATE), samples)


def test_a_changed_file_is_read_again_however_soon(client, tmp_path):
    sounds = [load(client, write(tmp_path / "a.wav", wav([[level, level]])))
              for level in np.arange(20) / 32]
    assert [heard(client, sound["handle"], 1)[0, 0] * 32 for sound in sounds] == list(range(20))


def test_clients_that_leave_during_their_loads_leave_nothing(daemon, client, tmp_path):
    path = write(tmp_path / "a.wav", wav(music(4)))
    for _ in range(5):
        other = daemon.connect()
        for index in range(12):
            other.notify("sound.load", path=str(path), stream=index % 3 == 0)
        request = client.send("sound.load", path=str(path))
        other.close()
        client.call("sound.free", handle=client.wait(request)["handle"])
    eventually(lambda: held(client) == (0, 0))


def test_the_limits_on_decoded_sound(start, tmp_path):
    daemon = start(config={"limits": {"client_sound_bytes": MIB, "sound_bytes": 3 * MIB // 2,
                                      "client_streams": 1}})
    first, second = daemon.connect(), daemon.connect()
    path = write(tmp_path / "a.wav", wav(np.zeros(MIB // 4 - 100)))

    def limit(client, method, **params):
        error = client.refusal(method, **params)
        assert error.code == "limit"
        return error.message
    sounds = [load(first, path)["handle"] for _ in range(2)]
    for origin in ({"tone": 440}, {"data": wav(music(0.1))},
                   {"pcm": bytes(4000), "rate": RATE, "channels": 1}):
        assert "client_sound_bytes" in limit(first, "sound.load", **origin)
    assert "client_sound_bytes" in limit(first, "feed.open")
    assert " sound_bytes" in limit(second, "sound.load", tone=440, seconds=4)
    stream = load(first, path, stream=True)["handle"]
    assert "client_sound_bytes" in limit(first, "voice.play", sound=stream)
    assert "client_streams" in limit(first, "sound.load", path=str(path), stream=True)
    for sound in sounds:
        first.call("sound.free", handle=sound)
    assert second.call("sound.load", tone=440, seconds=4)["duration"] == 4


def test_a_small_file_that_claims_hours_meets_the_limit_before_memory_is_taken(start, tmp_path):
    source = write(tmp_path / "a.wav", wav(np.zeros((RATE, 2), "i2")))
    forged = bytearray(encode(source, {"a.flac": ""})["a.flac"].read_bytes())
    forged[22:26] = (5 * 3600 * RATE).to_bytes(4, "big")
    unstated = run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anullsrc=r=48000", "-t", 60,
                   "-f", "flac", "-")
    for content, limits in ((forged, {}), (unstated, {"client_sound_bytes": 16 * MIB})):
        daemon = start(config={"limits": limits})
        client = daemon.connect()
        before = daemon.resident_bytes
        error = client.refusal("sound.load", path=str(write(tmp_path / "long", content)))
        assert error.code == "limit" and "client_sound_bytes" in error.message
        assert client.refusal("sound.load", tone=440, seconds=1e6).code == "limit"
        status = open(f"/proc/{daemon.process.pid}/status").read()
        assert int(status.split("VmHWM:")[1].split()[0]) * 1024 - before < 12 * MIB


@pytest.mark.parametrize("stream", [False, True])
def test_save_writes_what_another_program_reads(client, tmp_path, stream):
    samples = np.stack([sine(hz, 0.3, 0.3) for hz in (400, 600, 800, 60, 1000, 1200)], axis=1)
    sound = client.call("sound.load", data=wav(samples, extra=smpl(100, 199)), stream=stream)
    for name, within_db in (("a.wav", -200), ("a.FLAC", -120), ("a.ogg", -15)):
        client.call("sound.save", handle=sound["handle"], path=str(write(tmp_path / name, b"old")))
        saved = np.frombuffer(ffmpeg(tmp_path / name, "-f", "f32le", "-"), "<f4").reshape(-1, 6)
        assert error_db(saved[:len(samples)], samples) < within_db
        assert load(client, tmp_path / name)["frames"] == len(samples)
    again = load(client, tmp_path / "a.wav")
    assert (again["loop_start"], again["loop_end"]) == (100 / RATE, 200 / RATE)
    assert sorted(os.listdir(tmp_path)) == ["a.FLAC", "a.ogg", "a.wav"]


def test_save_of_nothing_and_of_too_much(client, tmp_path):
    for name in ("a.wav", "a.flac", "a.ogg"):
        client.call("sound.save", handle=client.load([]), path=str(tmp_path / name))
        assert load(client, tmp_path / name)["frames"] == 0
    client.call("sound.save", handle=client.load([[2, -2]]), path=str(tmp_path / "a.flac"))
    clipped = heard(client, load(client, tmp_path / "a.flac")["handle"], 1)
    assert clipped[0] == pytest.approx([1, -1], abs=1e-6)


def test_a_save_that_fails_loses_nothing(start, tmp_path):
    def with_a_small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
    client = start(preexec_fn=with_a_small_disk, restore_signals=False).connect()
    sound = client.load(music(3))
    os.mkfifo(tmp_path / "fifo.wav")
    old = [write(tmp_path / name, b"old") for name in ("a.wav", "a.flac", "a.ogg")]
    for path, params, code, cause in [
        *((path, {}, "io", "error" if UNDER_WINE else "too large") for path in old),
        (old[0], {"overwrite": False}, "io", "exists"),
        (tmp_path / "fifo.wav", {}, "io", "regular"),
        (tmp_path / "absent/a.wav", {}, "not_found", "absent"),
        (tmp_path / "a.mp3", {}, "invalid", ".flac"),
        (old[0], {"handle": client.call("feed.open")["handle"]}, "invalid", "feed"),
    ]:
        error = client.refusal("sound.save", **{"handle": sound, "path": str(path), **params})
        assert error.code == code and cause in error.message
    assert [path.read_bytes() for path in old] == 3 * [b"old"] and len(os.listdir(tmp_path)) == 4
    assert rms(heard(client, sound, 256))[0] > 0.1

"""Byte ranges, uploads, banks from memory and 16-bit samples."""
import json

import numpy as np
import pytest

from support import trackers
from support.audio import RATE
from support.sound_files import encode, heard, load, music, smpl, wav, write

SAMPLES = (music(0.1) * 32767).astype("<i2")
WANTED = SAMPLES / 32768
FRAMES = len(SAMPLES)
SHAPE = dict(rate=RATE, channels=2)


def held(client):
    stats = client.call("stats")
    return stats["sounds"], stats["sound_bytes"]


def pack(path, files):
    """Gives the keys that load each file. They lie end to end, after a header of odd size."""
    write(path, b"PACK!" + b"".join(files))
    offsets = 5 + np.cumsum([0, *map(len, files)])
    return [dict(path=str(path), byte_offset=int(offset), byte_length=len(file))
            for offset, file in zip(offsets, files)]


def test_a_part_of_a_pack_sounds_as_its_own_file_does(client, tmp_path):
    source = write(tmp_path / "source.wav", wav(SAMPLES, extra=smpl(100, 999, 1)))
    paths = encode(source, {"a.ogg": "", "a.opus": "", "a.mp3": "", "a.flac": "", "a.wv": ""})
    files = [source.read_bytes(), *(path.read_bytes() for path in paths.values()), trackers.mod()]
    for file, keys in zip(files, pack(tmp_path / "pack", files)):
        for stream in (False, True):
            part = client.call("sound.load", stream=stream, **keys)
            own = client.call("sound.load", data=file, stream=stream)
            assert (part["frames"], part["loop_end"]) == (own["frames"], own["loop_end"])
            audio = heard(client, part["handle"], 2048, loop=True)
            assert audio.any()
            assert np.array_equal(audio, heard(client, own["handle"], 2048, loop=True))


def test_a_part_is_shared_with_the_same_part_alone(client, tmp_path):
    first, second = pack(tmp_path / "pack", [wav(SAMPLES), wav(-SAMPLES)])
    rest = {**second, "byte_length": None}
    sounds = [client.call("sound.load", **keys) for keys in (first, second, first, rest)]
    assert held(client) == (4, 2 * sounds[0]["bytes"])
    for sound, sign in zip(sounds, [1, -1, 1, -1]):
        assert np.array_equal(heard(client, sound["handle"], FRAMES), sign * WANTED)


def test_a_range_outside_its_file_is_refused(client, tmp_path):
    [keys] = pack(tmp_path / "pack", [wav(SAMPLES)])
    size = 5 + keys["byte_length"]
    for offset, length in [(6, size - 5), (size, None), (size, 1), (2**53 - 1, 2**53 - 1)]:
        error = client.refusal("sound.load", path=keys["path"], byte_offset=offset,
                               byte_length=length)
        assert error.code == "invalid" and f"outside the file, which has {size} b" in error.message
    assert "at byte 6" in client.refusal("sound.load", path=keys["path"], byte_offset=6).message
    assert "only for a path" in client.refusal("sound.load", data=b"x", byte_length=1).message
    assert held(client) == (0, 0)


def upload(client, data, missing=0):
    handle = client.call("upload.open", bytes=len(data) + missing)["handle"]
    for start in range(0, len(data), 4001):
        client.notify("upload.write", handle=handle, data=data[start:start + 4001])
    return handle


def test_an_upload_is_a_file_or_samples_and_is_used_up(client):
    for data, keys in [(wav(SAMPLES), {}), (wav(SAMPLES), dict(stream=True)),
                       (WANTED.astype("<f4").tobytes(), SHAPE),
                       (SAMPLES.tobytes(), dict(format="int16", **SHAPE))]:
        handle = upload(client, data)
        sound = client.call("sound.load", upload=handle, **keys)["handle"]
        assert np.array_equal(heard(client, sound, FRAMES), WANTED)
        assert client.refusal("upload.free", handle=handle).code == "stale_handle"
        client.call("sound.free", handle=sound)
    assert held(client) == (0, 0)


def test_an_upload_must_be_exactly_full_and_counts_toward_the_limit(start):
    daemon = start("--limit", "client_sound_bytes=100000")
    client, other = daemon.connect(), daemon.connect()
    handle = upload(client, bytes(99996), missing=4)
    assert client.refusal("upload.open", bytes=1).code == "limit"
    assert "only 99996 of" in client.refusal("sound.load", upload=handle, **SHAPE).message
    assert "lacks only 4" in client.refusal("upload.write", handle=handle, data=bytes(5)).message
    assert other.refusal("upload.write", handle=handle, data=bytes(4)).code == "denied"
    client.call("upload.write", handle=handle, data=bytes(4))
    assert client.call("sound.load", upload=handle, **SHAPE)["bytes"] == 100000


def test_int16_comes_back_as_it_was_given(client):
    extremes = np.concatenate([SAMPLES, [[32767, -32768]]]).astype("<i2")
    pcm = dict(pcm=extremes.tobytes(), format="int16")
    feed = client.call("feed.open", **SHAPE)["handle"]
    assert client.call("feed.write", handle=feed, **pcm)["accepted"] == FRAMES + 1
    client.call("feed.write", handle=feed, **pcm)
    for sound in (client.call("sound.load", **pcm, **SHAPE)["handle"], feed):
        recording = client.call("record.start")["handle"]
        client.play(sound)
        rendered = client.call("render", frames=FRAMES + 1, format="int16")["pcm"]
        assert rendered[2048:extremes.nbytes] == extremes.tobytes()[2048:]
        assert client.call("record.stop", handle=recording, format="int16")["pcm"] == rendered


def test_int16_clips_and_does_not_wrap(client):
    client.play(client.load(np.tile([[3.0, -3.0]], (256, 1))))
    pcm = client.call("render", frames=256, format="int16")["pcm"]
    assert np.frombuffer(pcm, "<i2").reshape(-1, 2)[100].tolist() == [32767, -32768]


def test_an_odd_number_of_16_bit_bytes_is_refused(client):
    feed, odd = client.call("feed.open")["handle"], dict(pcm=bytes(7), format="int16")
    for error in (client.refusal("sound.load", rate=RATE, channels=1, **odd),
                  client.refusal("feed.write", handle=feed, **odd)):
        assert error.code == "invalid" and "int16" in error.message and "odd" in error.message
    assert client.call("feed.get", handle=feed)["written"] == 0 and held(client)[0] == 1


def bank(**cues):
    return json.dumps({"version": 1, "buses": {"pack": {}},
                       "cues": {name: {"sounds": [path]} for name, path in cues.items()}}).encode()


def cue_heard(client, name):
    client.call("cue.play", name=name)
    return client.render(2 * FRAMES)[:FRAMES]


def test_a_bank_from_memory_plays_the_sounds_that_it_is_given(client):
    long_path = "levels/" * 40 + "up.wav"
    up, down = client.load(WANTED), client.load(-WANTED)
    sounds = {long_path: up, "a\\down.wav": down}
    first = client.call("bank.load", data=bank(up=long_path), sounds=sounds)
    for path in (long_path, "a/down.wav"):
        client.call("bank.load", data=bank(down=path), sounds=sounds, name="second")
    for sound in (up, down):
        client.call("sound.free", handle=sound)
    assert np.array_equal(cue_heard(client, "up"), WANTED)
    assert np.array_equal(cue_heard(client, "down"), -WANTED)
    for name in (first["name"], "second"):
        client.call("bank.free", name=name)
    assert client.refusal("cue.play", name="up").code == "not_found"
    assert held(client) == (0, 0)


@pytest.mark.parametrize("keys, code, words", [
    (dict(sounds={}), "not_found", "cues.door.sounds[0]: door.wav was not given"),
    (dict(sounds={"door.wav": 12345}), "stale_handle", "sounds: door.wav"),
    (dict(sounds={"door.wav": "x"}), "invalid", "handle"),
    (dict(sounds=[1]), "invalid", "map"),
    (dict(watch=True), "invalid", "watch"),
    (dict(path="bank.json"), "invalid", "exactly one")])
def test_a_bank_from_memory_that_is_wrong_changes_nothing(start, tmp_path, keys, code, words):
    write(tmp_path / "door.wav", wav(SAMPLES))  # a file must not stand in for it
    client = start("--sound-root", tmp_path).connect()
    load(client, "door.wav")
    before = held(client), client.call("bus.list")
    error = client.refusal("bank.load", data=bank(door="door.wav"), **keys)
    assert error.code == code and words in error.message
    assert (held(client), client.call("bus.list")) == before

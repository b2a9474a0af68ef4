"""Progress events, and markers from a call and from a WAV file."""
import numpy as np
import pytest

from support.audio import RATE, noise
from support.sound_files import cue_points, smpl, wav

BLOCK = 256


def marked(*frames, rate=RATE):
    return [{"seconds": frame / rate, "name": str(frame)} for frame in frames]


def story(client):
    client.call("sync")
    events, client.events = client.events, []
    return [(params.get("name", name.removeprefix("voice.")), params["time"])
            for name, params in events]


def test_each_event_has_the_frame_on_which_it_is_heard(client):
    samples = np.zeros(1000)
    samples[[0, 256, 700]] = 0.5
    sound = client.load(samples, markers=marked(700, 0, 1000, 256))
    client.play(sound, volume=0)
    voice = client.play(sound, at=100, loop=True, loop_start=500 / RATE, loop_end=900 / RATE,
                        progress_events=True)
    client.call("voice.set", handle=voice, loop=False, at=1500)
    assert list(np.flatnonzero(client.render(2000)[:, 0])) == [100, 356, 800, 1200, 1600]
    assert [event for event in story(client) if event != ("ended", 1000)] == [
        ("started", 100), ("0", 100), ("256", 356), ("700", 800), ("looped", 1000), ("700", 1200),
        ("looped", 1400), ("700", 1600), ("1000", 1900), ("ended", 1900)]


@pytest.mark.parametrize("keys", [{"speed": 3}, {"speed": 0.5, "pitch": 1.5}, {"muted": True}])
@pytest.mark.parametrize("stream", [False, True])
def test_markers_stay_in_the_sounds_own_time(client, keys, stream):
    frames = [1, 2, 3, 2000, 4409]
    sound = client.call("sound.load", data=wav(noise(0.2, rate=22050), 22050), stream=stream,
                        markers=marked(*frames, rate=22050))["handle"]
    client.play(sound, progress_events=True, **keys)
    client.skip(0.3 * RATE)
    names, times = zip(*story(client)[1:-1])
    pace = keys.get("speed", 1) * keys.get("pitch", 1) * 22050 / RATE
    assert names == tuple(map(str, frames))
    assert times == pytest.approx([frame / pace for frame in frames], abs=1.5)


def test_a_pause_repeats_no_marker_and_a_seek_skips_those_between(client):
    voice = client.play(client.load(noise(), markers=marked(260, 5000, 9000)), progress_events=True)
    client.call("voice.set", handle=voice, paused=True, at=256)
    client.call("voice.set", handle=voice, paused=False, at=1000)
    client.call("voice.seek", handle=voice, seconds=9000 / RATE, at=2000)
    client.skip(3000)
    assert story(client) == [("started", 0), ("260", 1004), ("9000", 2000)]


def test_no_marker_is_lost_in_a_crowd_of_them(client):
    sound = client.load(noise(0.1), markers=marked(*range(4096)))
    client.play(sound, progress_events=True, pitch=8)
    client.skip(4 * BLOCK)
    assert [name for name, _ in story(client)[1:-1]] == [str(frame) for frame in range(4096)]


def test_a_cue_starts_once_and_tells_each_layers_markers(client):
    client.call("cue.define", name="line", progress_events=True, layers=[
        {"sounds": [client.load(noise(0.01), markers=marked(frame))], "delay": frame / RATE}
        for frame in (300, 10)])
    client.call("cue.play", name="line", tag="guard")
    client.skip(4 * BLOCK)
    assert {params["tag"] for _, params in client.events} == {"guard"}
    assert story(client) == [("started", 10), ("10", 20), ("300", 600), ("ended", 780)]


@pytest.mark.parametrize("stream", [False, True])
def test_a_wav_files_cue_points_join_those_given(client, stream):
    points = cue_points((7, 600, "Où?".encode()), (3, 100, "café".encode("cp1252")), (9, 50, None),
                        (1, 99999, b"past the end"), (2, 700, ("é" * 200).encode()))
    sound = client.call("sound.load", data=wav(noise(0.02), extra=points), stream=stream,
                        markers=marked(400))["handle"]
    wanted = [("9", 50), ("café", 100), ("400", 400), ("Où?", 600), ("é" * 127, 700)]
    assert client.call("sound.get", handle=sound)["markers"] == [
        {"seconds": frame / RATE, "name": name} for name, frame in wanted]
    client.play(sound, progress_events=True)
    client.skip(4 * BLOCK)
    assert story(client)[1:-1] == wanted


def test_sounds_that_share_a_file_keep_their_own_markers(client, tmp_path):
    (tmp_path / "a.wav").write_bytes(wav(noise(3), extra=cue_points((1, 5, b"own"))))
    sounds = [client.call("sound.load", path=str(tmp_path / "a.wav"), markers=marked(n))["handle"]
              for n in (1, 9)]
    assert [[marker["name"] for marker in client.call("sound.get", handle=sound)["markers"]]
            for sound in sounds] == [["1", "own"], ["own", "9"]]


def test_a_loop_that_runs_to_and_fro_keeps_its_markers(client):
    sound = client.call("sound.load", data=wav(noise(0.02), extra=smpl(200, 599, kind=1)),
                        markers=marked(100, 800))["handle"]
    voice = client.play(sound, loop=True, progress_events=True)
    client.call("voice.set", handle=voice, loop=False, at=1100)
    client.skip(12 * BLOCK)
    events = story(client)
    assert [name for name, _ in events] == ["started", "100", "looped", "800", "ended"]
    assert events[-1][1] - events[-2][1] == 160


def test_damaged_cue_chunks_do_not_spoil_the_sound(client):
    points, random = cue_points((1, 5, b"one"), (2, 9, b"two")), np.random.default_rng(1)
    for _ in range(40):
        damaged = bytearray(points[:random.integers(40, len(points) + 1)])
        damaged[random.integers(38, len(damaged))] = random.choice([0, 0x81, 0xff])
        sound = client.call("sound.load", data=wav(noise(0.01), extra=bytes(damaged)))
        assert sound["frames"] == 480
        assert len(client.call("sound.get", handle=sound["handle"])["markers"]) <= 2


@pytest.mark.parametrize("origin", [{"tone": 440}, {"tone": 440, "channels": 8},
                                    {"data": wav(noise())}, {"data": wav(noise()), "stream": True}])
def test_a_marker_past_the_end_is_refused_and_changes_nothing(client, origin):
    error = client.refusal("sound.load", markers=[{"seconds": 1.5, "name": "late"}], **origin)
    assert error.code == "invalid" and '"late", at 1.5 s, is past' in error.message
    client.skip(BLOCK)
    stats = client.call("stats")
    assert (stats["sounds"], stats["sound_bytes"]) == (0, 0)

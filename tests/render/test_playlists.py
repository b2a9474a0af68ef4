"""Playlists: sounds joined with no gap, and the playheads of many voices."""
import numpy as np
import pytest

from support.audio import BLOCK, RATE, constant, noise
from support.dumps import rebuild

CUT = 108  # the frames of the fade into a sound that is started part of the way in


def stereo(frames, seed=1):
    return noise(2 * frames / RATE, seed=seed).reshape(-1, 2)


def create(client, pieces, rate=None, **params):
    sounds = [client.load(piece, rate) for piece in pieces]
    return client.call("playlist.create", sounds=sounds, **params)["handle"]


def append(client, playlist, *pieces):
    sounds = [client.load(piece) for piece in pieces]
    client.call("playlist.append", handle=playlist, sounds=sounds)
    for sound in sounds:
        client.call("sound.free", handle=sound)


def playheads(client, *voices):
    return client.call("voice.playheads", handles=voices)["seconds"]


@pytest.mark.parametrize("rate, pitch, loop",
                         [(RATE, 1, False), (22050, 1.3, False), (44100, 7, True)])
def test_it_sounds_as_one_sound_would(start, rate, pitch, loop):
    daemon, whole, heard = start(), stereo(6000), []
    cuts = [0, 1, 1, 2, *sorted(np.random.default_rng(rate).integers(2, 6000, 40))]
    for pieces in [whole], np.split(whole, cuts):
        client = daemon.connect()
        sound = create(client, pieces, rate) if len(pieces) > 1 else client.load(whole, rate)
        began = client.call("sync")["time"]
        voice = client.play(sound, pitch=pitch, loop=loop)
        audio = client.render(12288)
        heard.append((audio, [end["time"] - began for end in client.take_events("voice.ended")]))
        if loop:
            client.call("voice.stop", handle=voice)
            client.skip(1024)
    assert np.abs(heard[0][0]).max() > 0.1 and np.allclose(heard[0][0], heard[1][0], atol=1e-6)
    assert heard[0][1] == heard[1][1] and len(heard[0][1]) == (not loop)


def test_appending_and_trimming_as_it_plays_is_exact_and_holds_little(client):
    pieces = np.split(stereo(60 * 512), 60)
    playlist, audio = create(client, pieces[:2]), []
    voice = client.play(playlist)
    for piece in pieces[2:]:
        append(client, playlist, piece)
        client.call("playlist.trim", handle=playlist, count=1)  # the one that is about to play
        audio.append(client.render(512))
    assert client.call("stats")["sounds"] < 16
    assert client.call("playlist.get", handle=playlist) == dict(
        handle=playlist, trimmed=58, entries=[
            dict(sound=None, start=n * 512 / RATE, end=(n + 1) * 512 / RATE) for n in (58, 59)])
    assert playheads(client, voice) == [58 * 512 / RATE]
    audio.append(client.render(1024))
    assert np.array_equal(np.concatenate(audio), np.concatenate(pieces))
    assert [event["index"] for event in client.take_events("playlist.advanced")] == [*range(1, 60)]
    assert [event["reason"] for event in client.take_events("voice.ended")] == ["finished"]
    assert playheads(client, voice) == [-1]


def test_a_loop_repeats_what_is_left_and_takes_in_what_is_added(client):
    a, b, c = np.split(stereo(3072), 3)
    playlist = create(client, [a, b])
    voice = client.play(playlist, loop=True)
    audio = [client.render(2560)]
    client.call("playlist.trim", handle=playlist, count=1)
    audio.append(client.render(2048))
    append(client, playlist, c)
    audio.append(client.render(2048))
    client.call("voice.set", handle=voice, loop=False)
    audio.append(client.render(2560))
    assert np.array_equal(np.concatenate(audio), np.concatenate([a, b, a, b, b, c, b, c, 0 * c]))


def test_offsets_and_seeks_keep_to_the_time_line(client):
    whole = stereo(9000)
    playlist = create(client, np.split(whole, 3), start=10)
    client.call("playlist.trim", handle=playlist, count=1)
    voice = client.play(playlist)
    assert np.array_equal(client.render(512)[CUT:], whole[3000 + CUT:3512])
    for asked, found in (5900, 5900), (100, 3000):
        client.call("voice.seek", handle=voice, seconds=10 + asked / RATE)
        assert np.array_equal(client.render(512)[CUT:], whole[found + CUT:found + 512])
        assert playheads(client, voice) == [pytest.approx(10 + (found + 512) / RATE, abs=1e-9)]


def test_a_looping_voice_ends_once_all_is_trimmed_and_the_playlist_goes_on(client):
    a, b = np.split(stereo(2048), 2)
    playlist = create(client, [a])
    client.play(playlist, loop=True)
    client.call("playlist.trim", handle=playlist, count=1)
    assert np.array_equal(client.render(2048), np.concatenate([a, 0 * a]))
    assert len(client.take_events("voice.ended")) == 1
    append(client, playlist, b)
    client.play(playlist)
    client.call("sound.free", handle=playlist)
    assert np.array_equal(client.render(2048)[CUT:1024], b[CUT:])
    assert client.call("stats")["sounds"] == 1


def test_calls_wait_for_a_sound_that_is_loading(client):
    sound, playlist, voice = client.call("handles.lease", count=3)["handles"]
    client.notify("sound.load", handle=sound, pcm=constant(20).tobytes(), rate=RATE, channels=1)
    client.notify("playlist.create", handle=playlist, sounds=[sound, sound])
    client.notify("sound.free", handle=sound)
    client.notify("voice.play", handle=voice, sound=playlist, pan=-1, offset=19.995)
    assert np.allclose(client.render(512)[CUT:, 0], 0.5) and not client.take_events("error")


def test_bad_calls_name_the_cause_and_change_nothing(start):
    client = start("--limit", "playlist_sounds=3").connect()
    mono, feed = client.load(constant(0.01)), client.call("feed.open")["handle"]
    playlist = client.call("playlist.create", sounds=[mono])["handle"]
    before = client.call("playlist.get", handle=playlist)
    for sounds, code, cause in [
            ([mono, client.load(stereo(9))], "invalid", "sounds[1] has 2 channels"),
            ([client.load(constant(0.01), 8000)], "invalid", "at 8000 Hz"),
            ([feed], "invalid", "kind feed"), ([playlist], "invalid", "kind playlist"),
            ([mono, 1], "stale_handle", "sounds[1]"), ([mono] * 3, "limit", "playlist_sounds")]:
        error = client.refusal("playlist.append", handle=playlist, sounds=sounds)
        assert error.code == code and cause in error.message
    assert "empty" in client.refusal("playlist.create", sounds=[]).message
    assert "kind feed" in client.refusal("playlist.create", sounds=[feed]).message
    assert "has 1 sounds" in client.refusal("playlist.trim", handle=playlist, count=2).message
    assert "not playlist" in client.refusal("playlist.trim", handle=mono, count=0).message
    assert "handles[0]" in client.refusal("voice.playheads", handles=[mono]).message
    assert client.call("playlist.get", handle=playlist) == before


@pytest.mark.parametrize("freed", [False, True])
def test_a_trace_that_starts_late_has_the_playlist(start, freed):
    client, copy, pieces = start().connect(), start().connect(), np.split(stereo(24000), 4)
    playlist = create(client, pieces[:1])
    append(client, playlist, *pieces[1:])
    client.play(playlist, loop=True)
    client.call("playlist.trim", handle=playlist, count=2)
    client.skip(40 * BLOCK)
    if freed:
        client.call("sound.free", handle=playlist)
    rebuild(client, copy)
    assert np.array_equal(client.render(20000)[CUT:], copy.render(20000)[CUT:])

import numpy as np
import pytest

from support.audio import BLOCK, RATE, largest_step, sine
from support.sound_files import heard, music


def open_feed(client, **params):
    return client.call("feed.open", **{"rate": RATE, "channels": 2, **params})["handle"]


def write(client, feed, samples):
    return client.call("feed.write", handle=feed, pcm=samples.tobytes())


def reasons(client):
    return [event["reason"] for event in client.take_events("voice.ended")]


def test_a_dry_feed_plays_silence_and_lives_until_it_is_ended(client):
    samples, feed = music(0.1), open_feed(client)
    client.play(feed)
    assert not client.render(BLOCK).any()
    for piece, exact_from in (samples[:1000], 0), (samples[1000:1200], 108):
        write(client, feed, piece)
        audio = client.render(2048)
        assert np.array_equal(audio[exact_from:len(piece)], piece[exact_from:])
        assert not audio[len(piece) + 108:].any()
    assert reasons(client) == []
    write(client, feed, samples[:300])
    client.call("feed.end", handle=feed)
    assert np.array_equal(client.render(1024)[108:300], samples[108:300])
    assert reasons(client) == ["finished"]
    assert client.refusal("feed.write", handle=feed, pcm=bytes(8)).code == "invalid"


@pytest.mark.parametrize("rate, pitch",
                         [(8000, 1), (22050, 1), (48000, 1), (96000, 1), (44100, 0.5)])
@pytest.mark.parametrize("block", [32, 256])
def test_running_dry_resuming_and_ending_are_smooth(start, rate, pitch, block):
    client = start("--block", str(block)).connect()
    samples, feed = sine(100, 1, rate=rate), open_feed(client, rate=rate, channels=1)
    client.play(feed, pitch=pitch, pan=-1)
    random, written, audio = np.random.default_rng(rate), 0, []
    for _ in range(60):
        count = int(random.choice([1, 7, 40, 130, 256, 333]) * rate * pitch / RATE) + 1
        written += write(client, feed, samples[written:][:count])["accepted"]
        audio.append(client.render(block * int(random.integers(1, 1 + 512 // block))))
    audio.append(client.render(4096))
    assert client.call("feed.get", handle=feed)["buffered"] == 0
    write(client, feed, np.full(rate // 100, 0.5, "f4"))
    client.call("feed.end", handle=feed)
    audio = np.concatenate([*audio, client.render(2048)])
    assert audio.max() > 0.49 and largest_step(audio) < 0.02 and reasons(client) == ["finished"]


def test_a_feed_that_is_written_just_in_time_or_carried_on_is_exact(client):
    samples, feeds, audio = music(0.1), [open_feed(client), open_feed(client)], []
    client.play(feeds[1], after=client.play(feeds[0]))
    write(client, feeds[1], samples[1100:])
    for start in range(0, 1024, BLOCK):
        write(client, feeds[0], samples[start:][:BLOCK])
        audio.append(client.render(BLOCK))
    write(client, feeds[0], samples[1024:1100])
    client.call("feed.end", handle=feeds[0])
    assert np.array_equal(np.concatenate([*audio, client.render(1024)]), samples[:2048])


def test_a_full_feed_takes_what_fits_and_says_how_much(client):
    samples, feed = music(0.3), open_feed(client, buffer=0.1)
    assert write(client, feed, samples) == {"accepted": 4800, "buffered": 4800}
    assert write(client, feed, samples) == {"accepted": 0, "buffered": 4800}
    client.play(feed)
    client.skip(1024)
    assert write(client, feed, samples[4800:]) == {"accepted": 1024, "buffered": 4800}
    assert np.array_equal(client.render(4608), samples[1024:5632])
    state = client.call("feed.get", handle=feed)
    assert (state["buffered"], state["written"], state["ended"]) == (192, 5824, False)


@pytest.mark.parametrize("rate, pitch", [(48000, 1), (22050, 1), (44100, 0.3), (48000, 64)])
def test_written_in_uneven_pieces_it_sounds_like_the_loaded_sound(client, rate, pitch):
    frames, step = 40 * BLOCK, pitch * rate / RATE
    samples = music(frames * step / rate + 1, rate)
    wanted = heard(client, client.load(samples, rate), frames, pitch=pitch)
    feed = open_feed(client, rate=rate, buffer=(BLOCK * step + 2000) / rate)
    client.play(feed, pitch=pitch)
    random, written, audio = np.random.default_rng(1), 0, []

    def size():
        return random.integers(1, 5000)
    for _ in range(frames // BLOCK):
        while count := write(client, feed, samples[written:][:size()])["accepted"]:
            written += count
        audio.append(client.render(BLOCK))
    assert np.abs(np.concatenate(audio) - wanted).max() < 1e-5


def test_feed_low_comes_once_for_each_write(client):
    feed = open_feed(client, buffer=0.2)
    client.play(feed)
    for _ in range(2):
        write(client, feed, music(0.2))
        client.skip(4608)
        assert client.take_events("feed.low") == []
        client.skip(9600)
        assert client.take_events("feed.low") == [{"handle": feed, "buffered": 9600 - 4864}]


def test_a_new_voice_goes_on_where_the_last_one_stopped(client):
    feed = open_feed(client)
    write(client, feed, music(1))
    heard(client, feed, 1024)
    played = RATE - client.call("feed.get", handle=feed)["buffered"]
    assert 1024 <= played <= 1536
    assert np.allclose(heard(client, feed, 2048)[1024:], music(1)[played + 1024:played + 2048])


def test_freeing_a_feed_lets_it_play_out(client):
    feed, samples = open_feed(client), np.array([[0.5, np.nan], [np.inf, 0.25]], "f4")
    write(client, feed, samples)
    client.play(feed)
    client.call("sound.free", handle=feed)
    assert client.render(512)[:2].tolist() == [[0.5, 0], [0, 0.25]]
    assert reasons(client) == ["finished"]
    assert client.call("stats")["sound_bytes"] == 0


def test_bad_writes_change_nothing(client):
    feed = open_feed(client)
    assert "12 bytes" in client.refusal("feed.write", handle=feed, pcm=bytes(12)).message
    assert client.refusal("feed.write", handle=client.load([0]), pcm=bytes(8)).code == "invalid"
    assert client.call("feed.get", handle=feed)["written"] == 0

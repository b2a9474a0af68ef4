"""Feeds that hold a latency, and clearing a feed."""
import numpy as np
import pytest

from support.audio import BLOCK, RATE, constant, frequency, largest_step, sine
from support.client import eventually

LATENCY = 0.08


def open_feed(client, **params):
    return client.call("feed.open", **{"rate": RATE, **params})["handle"]


def write(client, feed, samples):
    return client.call("feed.write", handle=feed, pcm=np.asarray(samples, "f4").tobytes())


def state(client, feed):
    return client.call("feed.get", handle=feed)


def chat(client, seconds, clock, seed, rate=RATE, hz=200):
    """Sends a tone in packets of 20 ms that are up to 40 ms late. Gives the audio, and the seconds
    that the feed held after each write."""
    feed, size = open_feed(client, rate=rate, latency=LATENCY), rate // 50
    client.play(feed, pan=-1)
    count = int(seconds * 50 * clock)
    due = np.arange(count) / 50 / clock + np.random.default_rng(seed).uniform(0, 0.04, count)
    blocks = np.diff(np.maximum.accumulate(due) * RATE // BLOCK).astype(int)
    packet, audio, held = sine(hz, 0.02, rate=rate), [], []
    assert len(packet) == size
    for wait in blocks:
        held.append(write(client, feed, packet)["buffered"] / rate)
        if wait:
            audio.append(client.render(wait * BLOCK)[:, 0])
    assert state(client, feed)["underruns"] == 0
    return np.concatenate(audio), np.array(held)


@pytest.mark.parametrize("seconds", [15, pytest.param(100, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("clock, rate", [(0.998, 48000), (1.002, 16000)])
def test_jitter_and_drift_give_no_dropout_and_no_growing_delay(client, seconds, clock, rate):
    audio, held = chat(client, seconds, clock, seed=rate, rate=rate)
    tone = audio[RATE // 4:]
    assert largest_step(tone) < 0.0135  # that of the tone itself
    assert np.abs(tone[:len(tone) // 240 * 240]).reshape(-1, 240).max(axis=1).min() > 0.49
    pitches = [frequency(tone[start:start + 9600]) for start in range(0, len(tone) - 9600, RATE)]
    assert np.allclose(pitches, 200, rtol=0.01)
    assert np.mean(pitches[-5:]) == pytest.approx(200 * clock, rel=0.001)
    assert held.max() < 0.16 and held[-200:].mean() == pytest.approx(LATENCY + 0.01, abs=0.01)


def test_it_waits_for_its_latency_at_first_and_after_running_dry(client):
    feed = open_feed(client, latency=LATENCY)
    voice = client.play(feed, pan=-1)
    for underruns in 1, 2:
        write(client, feed, constant(0.07))
        assert not client.render(4 * BLOCK).any()
        assert "latency" in client.call("voice.explain", handle=voice)["text"]
        write(client, feed, constant(0.05))
        heard = client.render(0.2 * RATE)[:, 0]
        assert (heard > 0.25).sum() / RATE == pytest.approx(0.12, abs=0.002)
        assert largest_step(heard) < 0.01 and heard[0] < 0.01
        assert state(client, feed)["underruns"] == underruns
    write(client, feed, constant(0.01))
    client.call("feed.end", handle=feed)
    assert client.render(1024).max() > 0.49
    assert client.wait_event("voice.ended")["reason"] == "finished"


@pytest.mark.parametrize("hold_up", ["stall", "long stall", "pause", "no voice"])
def test_a_backlog_is_dropped(client, hold_up):
    """The samples count the seconds, so the output shows how old it is."""
    feed, sent = open_feed(client, latency=LATENCY), 0

    def send(blocks):
        nonlocal sent
        frames = blocks * BLOCK
        assert write(client, feed, (sent + np.arange(frames)) / RATE / 8)["accepted"] == frames
        sent += frames

    def run(blocks):
        return np.concatenate([(send(4), client.render(4 * BLOCK)[:, 0])[1]
                               for _ in range(blocks // 4)])
    voice = hold_up != "no voice" and client.play(feed, pan=-1)
    run(40 if voice else 500)
    if hold_up == "pause":
        client.call("voice.set", handle=voice, paused=True)
        run(12)
        client.call("voice.set", handle=voice, paused=False)
    elif voice:
        blocks = 60 if hold_up == "stall" else 600
        client.skip(blocks * BLOCK)
        for _ in range(blocks // 4):
            send(4)
    else:
        client.play(feed, pan=-1)
    heard = run(20)
    assert sent / RATE - 8 * heard[-1] == pytest.approx(LATENCY - 0.01, abs=0.015)
    assert largest_step(heard) < 0.01


@pytest.mark.parametrize("clock", ["manual", "null"])
@pytest.mark.parametrize("is_played", [False, True])
def test_a_cleared_feed_takes_a_whole_buffer_at_once(start, clock, is_played):
    client = start(clock=clock).connect()
    feed = open_feed(client, buffer=1)
    if is_played:
        client.play(feed, paused=True)
    for _ in range(3):
        client.notify("feed.clear", handle=feed)
        assert write(client, feed, constant(1.5)) == {"accepted": RATE, "buffered": RATE}
    client.notify("feed.clear", handle=feed)
    assert state(client, feed)["buffered"] == 0
    client.call("voice.stop_all")
    client.call("sound.free", handle=feed)
    eventually(lambda: client.call("stats")["sound_bytes"] == 0)


def test_clearing_cuts_to_what_is_written_next_with_no_click(client):
    feed = open_feed(client)
    client.play(feed, pan=-1)
    write(client, feed, constant(1))
    heard = [client.render(BLOCK)]
    client.call("feed.clear", handle=feed)
    heard.append(client.render(BLOCK))
    write(client, feed, constant(1))
    heard.append(client.render(BLOCK))
    client.call("feed.clear", handle=feed)
    write(client, feed, -constant(0.01))
    assert state(client, feed)["underruns"] == 0
    heard.append(client.render(4 * BLOCK))
    assert [piece[200, 0] for piece in heard] == [0.5, 0, 0.5, -0.5] and not heard[-1][600:].any()
    assert largest_step(np.concatenate(heard)) < 0.01 and state(client, feed)["underruns"] == 1


@pytest.mark.parametrize("format, scale", [("float32", 1), ("int16", 32768)])
def test_of_a_write_that_is_too_long_the_end_is_kept(client, format, scale):
    feed = open_feed(client, latency=LATENCY, buffer=0.2, channels=2)
    pcm = np.repeat(np.concatenate([-constant(0.4), constant(0.1)]) * scale, 2).astype(format)
    assert client.call("feed.write", handle=feed, pcm=pcm.tobytes(),
                       format=format)["accepted"] == RATE // 2
    client.play(feed)
    assert client.render(1024)[-1] == pytest.approx([0.5, 0.5], abs=1e-3)


def test_the_buffer_must_suit_the_latency(client):
    assert "twice the latency" in client.refusal("feed.open", latency=1, buffer=1.5).message
    roomy = state(client, open_feed(client, latency=3))
    assert (roomy["latency"], roomy["buffer"]) == (3, 12)
    assert state(client, open_feed(client))["latency"] is None


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.sweep) for n in (1, 2))])
def test_whatever_is_done_to_a_live_feed_it_never_clicks_or_lags(client, seed):
    random = np.random.default_rng(seed)
    rate = int(random.choice([16000, 44100, 48000]))
    feed = open_feed(client, rate=rate, latency=0.03, buffer=0.2)
    voice = client.play(feed, pan=-1)
    audio, is_paused = [], False
    for _ in range(200):
        deed = random.choice(["write", "flood", "clear", "pause", "wait"], p=[.6, .1, .1, .1, .1])
        if deed == "clear":
            client.call("feed.clear", handle=feed)
        elif deed == "pause":
            client.call("voice.set", handle=voice, paused=(is_paused := not is_paused))
        elif deed != "wait":
            frames = int(rate * random.uniform(0, 0.5 if deed == "flood" else 0.03))
            assert write(client, feed, np.full(frames, 0.5))["accepted"] == frames
        audio.append(client.render(int(random.integers(2, 5)) * BLOCK)[:, 0])
        assert state(client, feed)["buffered"] <= 0.11 * rate
    heard = np.concatenate(audio)
    assert largest_step(heard) < 0.015 and 0.49 < heard.max() < 0.51

"""`speed`: tempo without pitch."""
import numpy as np
import pytest

from support.audio import RATE, db, frequency, largest_step, noise, rms, sine
from support.sound_files import heard, music, run, wav

BLOCK = 256


def play_out(client, sound, seconds, **keys):
    """All of a voice that lasts about so long, from the left channel."""
    began = client.call("sync")["time"]
    client.play(sound, pan=-1, **keys)
    audio = client.render(seconds * RATE + 4 * BLOCK)[:, 0]
    return audio[:client.wait_event("voice.ended")["time"] - began], audio


def source(client, kind, samples, rate=RATE):
    if kind == "feed":
        feed = client.call("feed.open", rate=rate, channels=1, buffer=4)["handle"]
        client.call("feed.write", handle=feed, pcm=samples.astype("<f4").tobytes())
        client.call("feed.end", handle=feed)
        return feed
    if kind == "playlist":
        parts = [client.load(part, rate) for part in np.array_split(samples, 3)]
        return client.call("playlist.create", sounds=parts)["handle"]
    return client.call("sound.load", data=wav(samples, rate), stream=kind == "stream")["handle"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("speed", [0.25, 0.6, 1.05, 2, 3, 4])
def test_a_tone_keeps_its_pitch_and_level(client, speed):
    for hertz, rate in (55, 8000), (220, 22050), (1234, RATE), (3100, 96000), (9000, 44100):
        seconds = 0.4 * speed
        audio, whole = play_out(client, client.load(sine(hertz, seconds, rate=rate), rate), 0.4,
                                speed=speed)
        assert len(audio) == pytest.approx(0.4 * RATE, abs=3)
        assert np.flatnonzero(np.abs(whole) > 0.01)[-1] > len(audio) - max(RATE / hertz, RATE / 100)
        middle = audio[:-RATE // 40]
        assert frequency(middle) == pytest.approx(hertz, rel=0.01)
        assert largest_step(middle[50:]) < 1.1 * np.pi * hertz / RATE + 0.002
        period = round(RATE / hertz * np.ceil(hertz / 100))
        levels = rms(middle[:len(middle) // period * period].reshape(-1, period).T)
        assert np.abs(20 * np.log10(levels / rms(sine(1000)))).max() < 0.5


@pytest.mark.parametrize("speed", [0.5, 3])
def test_noise_and_opposite_channels_keep_their_level(client, speed):
    for samples in np.c_[noise(), noise(seed=2)], np.c_[sine(310), -sine(310)]:
        audio = heard(client, client.load(samples), RATE // 4, speed=speed)
        assert db(rms(audio)[1] / rms(samples)[1]) == pytest.approx(0, abs=0.3)


@pytest.mark.unsanitized
@pytest.mark.parametrize("speed", [0.25, 0.5, 0.9, 1.3, 2, 3, 4])
@pytest.mark.parametrize("under", [0, 0.1])
def test_each_click_is_heard_once_and_whole(client, speed, under):
    places = np.cumsum(np.r_[5, np.random.default_rng(int(speed * 10)).integers(1500, 6000, 11)])
    samples = sine(180, (places[-1] + 1000) / RATE, under)
    samples[places] += 0.8
    audio, _ = play_out(client, client.load(samples), len(samples) / RATE / speed, speed=speed)
    found = np.flatnonzero(audio > under + 0.05)
    assert len(found) == len(places) and audio[found].min() > 0.79 - under
    assert np.abs(found * speed - places).max() < 0.1 * RATE


@pytest.mark.unsanitized
@pytest.mark.parametrize("speed", [0.5, 2, 3])
def test_speech_keeps_its_spectrum_and_its_rhythm(client, speed):
    data = run("espeak-ng", "--stdout", "Pick up the key, and go back north.")
    loaded = client.call("sound.load", data=data)
    plain, _ = play_out(client, loaded["handle"], loaded["duration"])
    audio, _ = play_out(client, loaded["handle"], loaded["duration"] / speed, speed=speed)
    assert len(audio) == pytest.approx(len(plain) / speed, abs=3)
    assert db(rms(audio) / rms(plain)) == pytest.approx(0, abs=1)
    assert largest_step(audio) < 1.2 * largest_step(plain)

    def octaves(samples):
        power = np.abs(np.fft.rfft(samples)) ** 2
        hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
        bands = np.array([power[(hertz >= low) & (hertz < 2 * low)].sum()
                          for low in 70 * 2 ** np.arange(6)])
        return 10 * np.log10(bands / bands.sum())

    def envelope(samples):
        return [rms(part) for part in np.array_split(samples, 24)]

    assert np.abs(octaves(audio) - octaves(plain)).max() < 2
    assert np.corrcoef(envelope(audio), envelope(plain))[0, 1] > 0.9


@pytest.mark.parametrize("rate", [22050, 192000])
@pytest.mark.parametrize("speed", [0.4, 3.5])
def test_streams_and_feeds_sound_like_the_loaded_sound(client, speed, rate):
    samples = music(0.3 * speed, rate)[:, 0]
    samples[::rate // 17] = 0.9
    loaded, *others = (play_out(client, source(client, kind, samples, rate), 0.3, speed=speed)[0]
                       for kind in ("loaded", "stream", "feed", "playlist"))
    for audio in others:  # a feed has edges of its own
        assert len(audio) == len(loaded) and np.abs(audio - loaded)[99:-RATE // 100].max() < 1e-4


@pytest.mark.parametrize("speed", [0.5, 2])
def test_a_feed_that_runs_dry_stays_smooth(client, speed):
    feed = client.call("feed.open", rate=RATE, channels=1)["handle"]
    client.play(feed, speed=speed, pan=-1)
    audio = []
    for part in np.split(sine(200, 0.5), [300, 5000, 5100, 9000, 20000]):
        client.call("feed.write", handle=feed, pcm=part.astype("<f4").tobytes())
        audio.append(client.render(len(part) / speed + 3 * BLOCK)[:, 0])
    assert largest_step(np.concatenate(audio)) < 0.025
    assert np.count_nonzero(np.concatenate(audio)) == pytest.approx(RATE / 2 / speed, rel=0.06)


def test_a_slow_feed_ends_smoothly(client):
    feed = client.call("feed.open", rate=96000, channels=1)["handle"]
    client.play(feed, speed=0.3, pitch=0.7, pan=-1)
    wave, audio = sine(80, 0.3, rate=96000)[300:], []
    for frames in 10800, 1200:
        client.call("feed.write", handle=feed, pcm=wave[:frames].tobytes())
        if frames == 1200:
            client.call("feed.end", handle=feed)
        audio.append(client.render(0.7 * RATE)[:, 0])
    assert largest_step(np.concatenate(audio)[BLOCK:]) < 0.025 and audio[1][-1] == 0


def test_speeds_multiply_and_at_1_the_samples_are_untouched(client):
    samples = noise(0.5)
    sound = client.load(samples)
    client.call("bus.create", name="reader", parent="dialogue", speed=0.5)
    client.call("bus.set", name="dialogue", speed=4)
    audio, _ = play_out(client, sound, 0.5, bus="reader", speed=0.5)
    assert np.array_equal(audio, samples)
    for own, whole in (1.5, 3), (4, 4):
        audio, _ = play_out(client, sound, 0.2, bus="reader", speed=own)
        assert len(audio) == pytest.approx(len(samples) / whole, abs=1)


def test_a_playing_voice_follows_its_bus_there_and_back(client):
    samples = noise(1)
    voice = client.play(client.load(samples), bus="dialogue", pan=-1)
    client.skip(10 * BLOCK)
    client.call("bus.set", name="dialogue", speed=3)
    client.skip(20 * BLOCK)
    assert client.call("voice.get", handle=voice)["seconds"] * RATE == pytest.approx(70 * BLOCK)
    assert "3 times" in client.call("voice.explain", handle=voice)["text"]
    client.call("bus.set", name="dialogue", speed=1)
    client.skip(10 * BLOCK)
    frame = round(client.call("voice.get", handle=voice)["seconds"] * RATE)
    assert 0 <= frame - 80 * BLOCK < 0.03 * RATE
    assert np.array_equal(client.render(BLOCK)[:, 0], samples[frame:frame + BLOCK])


def test_a_buss_clock_keeps_time_with_its_voices(client):
    client.call("bus.set", name="music", tempo=600, speed=2)
    client.skip(BLOCK)
    client.play(client.load([1.0]), bus="music", quantize="beat", speed=0.5)
    assert BLOCK + np.flatnonzero(client.render(RATE // 10)[:, 0])[0] == RATE // 20


@pytest.mark.parametrize("noun", ["voice", "bus"])
def test_speed_fades(client, noun):
    voice = client.play(client.load(sine(300, 2)), bus="music")
    target = {"handle": voice} if noun == "voice" else {"name": "music"}
    client.call(f"{noun}.set", speed=3, fade=100 * BLOCK / RATE, **target)
    assert frequency(client.render(100 * BLOCK)[:, 0]) == pytest.approx(300, rel=0.005)
    assert client.call("voice.get", handle=voice)["seconds"] * RATE == pytest.approx(
        200 * BLOCK, rel=0.01)


def test_seeks_loops_and_pitch_stay_in_the_sounds_own_time(client):
    sound = client.load(np.concatenate([sine(hertz, 0.5) for hertz in (300, 500, 700)]))
    voice = client.play(sound, speed=2, pitch=1.5, loop=True, loop_start=0.6, loop_end=0.9)
    assert frequency(client.render(20 * BLOCK)[:, 0]) == pytest.approx(450, rel=0.01)
    client.call("voice.seek", handle=voice, seconds=0.7)
    assert frequency(client.render(75 * BLOCK)[BLOCK:, 0]) == pytest.approx(750, rel=0.005)
    assert client.call("voice.get", handle=voice)["seconds"] == pytest.approx(0.7, abs=1e-4)


@pytest.mark.parametrize("kind, block, seed", [("loaded", 32, 1), ("stream", 256, 2),
                                               ("loaded", 1024, 3)])
def test_no_change_at_any_time_clicks(start, kind, block, seed):
    client, random = start("--block", str(block)).connect(), np.random.default_rng(seed)
    voice = client.play(source(client, kind, sine(100, 0.3)), loop=True, bus="music", pan=-1)
    for at in np.cumsum(random.choice([30, 400, 2500], 80)):
        speed = float(random.choice([0.25, 0.7, 1, 1, 2, 4]))
        calls = [["voice.set", {"handle": voice, "speed": speed, "fade": random.choice([0, 0.02])}],
                 ["bus.set", {"name": "music", "speed": speed}],
                 ["voice.seek", {"handle": voice, "seconds": random.uniform(0, 0.3)}],
                 ["voice.set", {"handle": voice, "paused": bool(random.random() < 0.3)}]]
        client.call("batch", at=int(at), calls=[calls[random.integers(4)]])
    audio = client.render(at)[:, 0]
    assert rms(audio) > 0.2 and largest_step(audio) < 0.02


def test_extremes_end_on_time(client):
    for frames, rate, pitch, speed in [(0, RATE, 1, 2), (1, RATE, 1, 0.25), (300, 1000, 1, 4),
                                       (99999, 384000, 64, 0.25), (40, 1999, 0.3, 0.25)]:
        seconds = frames / rate / pitch / speed
        audio, _ = play_out(client, client.load(noise(60, rate=2000)[:frames], rate), seconds,
                            pitch=pitch, speed=speed)
        assert len(audio) == pytest.approx(seconds * RATE, abs=1.1) and np.isfinite(audio).all()
    assert "speed" in client.refusal("bus.set", name="music", speed=5).message

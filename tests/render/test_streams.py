"""A stream sounds like the loaded file, in memory that does not grow with the track."""
import numpy as np
import pytest

from support import trackers
from support.audio import BLOCK, RATE, frequency, largest_step, rms, sine
from support.client import eventually
from support.daemon import resident_bytes
from support.sound_files import encode, error_db, ffmpeg, heard, load, music, run, wav, write

SECONDS = 8
FORMATS = {"a.wav": "", "a.aiff": "", "a.flac": "", "a.ogg": "", "a.opus": "-compression_level 0",
           "a.mp3": "-q:a 4 -compression_level 9", "low.mp3": "-ar 24000 -b:a 8k",
           "speech.opus": "-ac 1 -b:a 12k -application voip -compression_level 0"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    source = write(tmp_path_factory.mktemp("streams") / "source", wav(music(SECONDS)))
    piped = write(source.parent / "piped", ffmpeg(source, "-f", "flac", "-"))
    return {**encode(source, FORMATS), "piped.flac": piped}


def both(start, path, perform):
    """What `perform(client, sound)` renders from the loaded file, and from the stream."""
    clients = [start().connect() for _ in range(2)]
    return [np.concatenate(list(perform(client, load(client, path, stream=stream)["handle"])))
            for client, stream in zip(clients, (False, True))]


def assert_alike(name, loaded, streamed, piece=2 * BLOCK):
    assert rms(loaded)[0] > 0.05
    if name.endswith(("opus", "mp3")):
        errors = (streamed - loaded).reshape(-1, piece * 2)
        assert rms(errors.T).max() < 1e-3 * rms(loaded)[0]
    else:
        assert np.array_equal(streamed, loaded)


@pytest.mark.parametrize("name, seeks", [
    *((name, 15) for name in [*FORMATS, "piped.flac"]),
    *(pytest.param(name, 400, marks=pytest.mark.sweep) for name in FORMATS if name[0] == "a")])
def test_random_seeks_land_exactly(start, files, name, seeks):
    def perform(client, sound):
        voice = client.play(sound, loop=True)
        for seconds in np.random.default_rng(seeks).uniform(0, SECONDS, seeks):
            client.notify("voice.seek", handle=voice, seconds=seconds)
            yield client.render(2 * BLOCK)
    assert_alike(name, *both(start, files[name], perform))


@pytest.mark.parametrize("form, seeks", [*((form, 10) for form in trackers.MODULES),
                                         pytest.param("xm", 400, marks=pytest.mark.sweep)])
def test_a_tracker_lands_on_its_row(client, form, seeks):
    sound = client.call("sound.load", data=trackers.MODULES[form](), stream=True)["handle"]
    voice = client.play(sound, loop=True)
    for row in np.random.default_rng(1).integers(0, trackers.ROWS, seeks):
        client.notify("voice.seek", handle=voice, seconds=row * trackers.ROW_FRAMES / RATE)
        hz = frequency(client.render(2048)[512:].sum(axis=1))
        assert hz == pytest.approx(trackers.BASE_HZ * 2 ** (trackers.SEMITONES[row] / 12), rel=0.02)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg", "a.opus"])
def test_loop_ranges_and_pitches_that_change_as_it_plays(start, files, name):
    def perform(client, sound):
        random = np.random.default_rng(3)
        voice = client.play(sound, loop=True, offset=1.0)
        for _ in range(30):
            first = random.uniform(0, SECONDS - 3)
            client.call("voice.set", handle=voice, loop_start=first,
                        loop_end=first + random.choice([0.001, 0.03, 2.9]),
                        pitch=random.choice([0.01, 0.7, 1, 1.3, 4, 64]))
            yield client.render(8 * BLOCK)
        client.call("voice.set", handle=voice, loop=False, pitch=64)
        yield client.render(32 * BLOCK)
        assert [event["reason"] for event in client.take_events("voice.ended")] == ["finished"]
    loaded, streamed = both(start, files[name], perform)
    assert np.abs(streamed - loaded).max() < 1e-4


def test_the_same_calls_give_the_same_bytes(start, files):
    def render():
        client = start().connect()
        sound = load(client, files["a.opus"], stream=True)["handle"]
        for offset in (5.5, 2.25):
            client.play(sound, offset=offset, loop=True, pitch=3)
        return client.render(RATE).tobytes()
    assert render() == render()


@pytest.mark.parametrize("frames", [1, 255, 256, 257, 4096, 4097])
def test_a_short_stream_plays_its_last_sample(client, frames):
    samples = music(1)[1000:1000 + frames]
    client.play(client.call("sound.load", data=wav(samples), stream=True)["handle"])
    audio = client.render(frames + BLOCK)
    assert np.array_equal(audio[:frames], samples) and not audio[frames:].any()
    assert [(event["reason"], event["time"]) for event in client.take_events("voice.ended")] == [
        ("finished", frames)]


def test_each_voice_has_its_own_decoder_and_reads_two_seconds_ahead(client, files):
    sound = load(client, files["a.ogg"], stream=True)["handle"]
    apart = sum(heard(client, sound, 4096, offset=offset) for offset in (1, 5))
    voices = [client.play(sound, offset=offset) for offset in (1, 5)]
    client.call("sound.free", handle=sound)
    assert error_db(client.render(4096), apart) < -120
    assert 1.8 < client.call("voice.get", handle=voices[0])["buffered"] / RATE <= 2
    client.call("voice.stop_all")
    client.skip(512)
    assert client.call("stats")["sound_bytes"] == 0


@pytest.mark.unsanitized
@pytest.mark.parametrize("form", ["wav", "mp3", *(pytest.param(form, marks=pytest.mark.sweep)
                                                  for form in ("ogg", "opus"))])
def test_an_hour_long_stream_stays_within_2_mb(daemon, client, files, tmp_path, form):
    short, hour = files[f"a.{form}"], tmp_path / "hour"
    if form == "wav":
        with open(hour, "wb") as file:
            file.write(wav(np.zeros((1, 2), "i2"))[:40] + bytes(4))
            file.truncate(44 + 3600 * RATE * 4)
    else:
        write(hour, short.read_bytes() * (3600 // SECONDS))
    client.play(load(client, short, stream=True)["handle"], loop=True)  # brings the decoder in
    client.skip(BLOCK)
    # Not the spare processes, which come and go.
    streaming = [daemon.process.pid, *filter(daemon.files_of, daemon.children)]
    sound = load(client, hour, stream=True)
    assert sound["duration"] == pytest.approx(3600, rel=0.01)
    before = resident_bytes(streaming)
    voices = [client.play(sound["handle"], pitch=8) for _ in range(4)]
    for seconds in (1800, 3590, 60):
        for voice in voices:
            client.call("voice.seek", handle=voice, seconds=seconds)
        client.skip(RATE // 4)
    assert [str(hour) in daemon.files_of(child) for child in streaming[1:]] == [True]
    assert (resident_bytes(streaming) - before) / len(voices) < 2_000_000


def test_a_file_that_is_deleted_or_overwritten_as_it_streams(client, files, tmp_path):
    path = write(tmp_path / "a.ogg", files["a.ogg"].read_bytes())
    sound = load(client, path, stream=True)["handle"]
    before = heard(client, sound, 1024, offset=6)
    with open(path, "r+b") as file:
        path.unlink()
        assert np.array_equal(heard(client, sound, 1024, offset=6), before)
        file.write(bytes(99999))
    client.take_events("voice.ended")
    client.play(sound)
    assert not client.render(1024).any()
    assert [event["reason"] for event in client.take_events("voice.ended")] == ["failed"]


def test_in_real_time_a_stream_seeks_loops_and_ends_without_a_click(start, tmp_path):
    client = start(clock="null").connect()
    source = write(tmp_path / "a.wav", wav(np.stack(2 * [sine(100, 20)], axis=1)))
    sound = load(client, encode(source, {"a.flac": ""})["a.flac"], stream=True)["handle"]
    recording = client.call("record.start", path=str(tmp_path / "out.wav"))["handle"]
    voice = client.play(sound, loop=True, loop_start=10, loop_end=10.05)

    def seconds():
        return client.call("voice.get", handle=voice)["seconds"]
    eventually(lambda: seconds() > 0.05)
    client.call("voice.seek", handle=voice, seconds=9.9)
    eventually(lambda: 10 < seconds() < 10.05)
    client.call("voice.set", handle=voice, loop=False)
    eventually(lambda: seconds() > 10.1)
    client.call("voice.seek", handle=voice, seconds=19.9)
    assert client.wait_event("voice.ended")["reason"] == "finished"
    client.call("record.stop", handle=recording)
    audio = np.frombuffer(run("sox", "-V1", tmp_path / "out.wav", "-t", "f32", "-"), "<f4")[::2]
    assert np.sum(audio ** 2) / 0.125 > 0.3 * RATE, "0.35 s of the tone were due"
    assert largest_step(audio) < 0.04 * 0.5


def test_streams_of_one_batch_start_and_seek_together(start, files):
    """Under a real clock, where each decoder delivers in its own time."""
    client = start(clock="null").connect()
    stems = [load(client, files[name], stream=True)["handle"]
             for name in ["a.wav", "a.flac", "a.ogg", "a.opus", "a.mp3", "piped.flac"]]

    def each(method, **keys):
        calls = [[method, {**voice, **keys}] for voice in voices]
        return [result for _, result in client.call("batch", calls=calls)["results"]]

    def playheads():
        return [state["seconds"] for state in each("voice.get")]

    def assert_together(beyond):
        eventually(lambda: beyond + 0.02 < min(now := playheads()) and max(now) < beyond + 1.5)
        each("voice.set", paused=True)
        eventually(lambda: not any(state["audible"] for state in each("voice.get")))
        assert np.ptp(playheads()) * RATE < 1.5
        each("voice.set", paused=False)

    voices = [result for _, result in client.call("batch", calls=[
        ["voice.play", {"sound": stem, "offset": 1, "muted": stem == stems[2]}]
        for stem in stems])["results"]]
    assert_together(1)
    for seconds, later in (6, 0), (3, 1000), (0.5, 0), (5, 333):
        each("voice.seek", seconds=seconds, at=client.call("sync")["time"] + later)
        assert_together(seconds)

"""Tempo, quantize, sync_with and beat events, and the pitch of a bus."""
import time

import numpy as np
import pytest
from pytest import approx
from support.audio import BLOCK, EACH_RATE, RATE, constant, frequency, largest_step, sine
from support.client import eventually
from support.programs import read_wav

TEMPO = 613.7  # quick, so that renders are short, and with no whole number of frames in a beat


class Band:
    """A client with a clock on "music", which keeps all that it has rendered."""

    def __init__(self, daemon, tempo=TEMPO):
        self.client, self.folder, self.tempo = daemon.connect(), daemon.folder, tempo
        self.call, self.rate = self.client.call, self.client.info["rate"]
        self.left = np.zeros(0)
        self.call("bus.set", name="music", tempo=tempo)

    def frame(self, beat):
        return int(beat * 60 * self.rate / self.tempo + 0.5)

    def until(self, beat):
        more = self.client.render(self.frame(beat) - len(self.left))
        self.left = np.append(self.left, more[:, 0])
        return self.left

    def load(self, samples, stream=False, rate=None):
        sound = self.client.load(np.stack([samples, samples], 1), rate)
        if not stream:
            return sound
        path = str(self.folder / f"{sound}.wav")
        self.call("sound.save", handle=sound, path=path)
        return self.call("sound.load", path=path, stream=True)["handle"]

    def level(self, stream=False):
        return self.load(constant(2, 0.5, self.rate), stream)

    def ruler(self, frames, stream=False, rate=None):
        """Each sample is its own frame number, over 2^18."""
        return self.load(np.arange(frames, dtype="f4") / 2**18, stream, rate)

    def play(self, sound, **params):
        return self.client.play(sound, **{"bus": "music", **params})


def onset(samples):
    return np.flatnonzero(samples)[0]


@pytest.fixture
def band(daemon):
    return Band(daemon)


@pytest.fixture(params=EACH_RATE)
def any_band(request, start):
    return Band(start("--rate", request.param))


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("quantize, beat", [("beat", 2), ("bar", 4), (1 / 3, 4 / 3)])
def test_a_play_waits_for_the_boundary(any_band, quantize, beat, stream):
    band = any_band
    band.call("bus.create", name="drums", parent="music")
    band.until(1.1)
    voice = band.play(band.level(stream), bus="drums", quantize=quantize)
    assert band.call("voice.get", handle=voice)["waits_for"] == "quantize"
    assert "waiting for its beat" in band.call("voice.explain", handle=voice)["text"]
    out = band.until(beat + 0.2)
    assert onset(out) == band.frame(beat) and out[band.frame(beat)] == approx(0.5)
    assert band.call("bus.get", name="music")["beat"] == approx(len(out) * TEMPO / 60 / band.rate)
    assert band.call("bus.get", name="drums")["beat"] is None


def test_now_is_included_and_the_nearest_clock_counts(daemon):
    band = Band(daemon, tempo=60 * RATE / (20 * BLOCK))
    band.call("bus.create", name="slow", parent="music", tempo=band.tempo / 3)
    band.until(1)
    band.play(band.level(), quantize="beat")
    band.play(band.level(), bus="slow", quantize="beat")
    assert list(np.flatnonzero(np.diff(band.until(4))) + 1) == [band.frame(1), band.frame(3)]


@pytest.mark.parametrize("stream", [False, True])
def test_a_set_a_seek_and_a_stop_wait_too(any_band, stream):
    band = any_band
    voice = band.play(band.ruler(2**18, stream))
    band.until(0.5)
    band.call("voice.seek", handle=voice, seconds=1, quantize="beat")
    band.call("voice.set", handle=voice, volume=0.5, quantize=2)
    band.call("voice.stop", handle=voice, quantize=3, fade=0.02)
    band.until(1.9)
    assert band.call("voice.get", handle=voice)["volume"] == 1
    band.until(2.1)
    assert band.call("voice.get", handle=voice)["volume"] == 0.5
    out, (one, two, three) = band.until(4) * 2**18, map(band.frame, (1, 2, 3))
    sought = band.rate + np.arange(len(out)) - one
    assert out[one - 1] == approx(one - 1, abs=0.1) and out[one + 2] > one + 50
    assert out[one + 1000:two] == approx(sought[one + 1000:two], abs=0.1)
    assert out[two + 2] < sought[two + 2] - 20 and out[three - 1] == approx(sought[three - 1] / 2)
    assert band.client.wait_event("voice.ended")["time"] == three + round(0.02 * band.rate)


def test_a_cue_changes_its_layers_and_replaces_itself_on_the_bar(band):
    curve = {"parameter": "p", "target": "volume", "points": [[0, 0], [1, 1]]}
    band.call("cue.define", name="theme", bus="music", quantize="bar", max_instances=1,
              sounds=[band.level()], layers=[{"sounds": [band.level()], "curves": [curve]}])
    voice = band.call("cue.play", name="theme")["handle"]
    band.until(1)
    band.call("voice.set", handle=voice, parameters={"p": 1}, quantize="bar")
    band.until(5)
    assert band.call("voice.get", handle=voice)["parameters"] == {"p": 1}
    band.call("cue.play", name="theme", volume=0.5)
    out = band.until(9)
    assert out[[0, band.frame(4) - 1, band.frame(5), band.frame(8) - 1, -1]] == approx(
        [0.5, 0.5, 1, 1, 0.25])
    assert out[band.frame(4) + 2] > 0.5


def test_a_pause_holds_the_clock_and_pitch_scales_it(any_band):
    band = any_band
    band.until(0.5)
    band.play(band.level(), quantize="bar")
    for at, method, change in [(10001, "bus.set", {"name": "music", "paused": True}),
                               (13004, "bus.set", {"name": "music", "paused": False}),
                               (15000, "scene.set", {"pitch": 0.5})]:
        band.call("batch", at=at, calls=[[method, change]])
    exact = 4 * 60 * band.rate / TEMPO + 3003
    assert onset(band.until(8)) == int(15000 + 2 * (exact - 15000) + 0.5)


def test_a_tempo_starts_and_changes_on_its_frame(client):
    sound = client.load(constant())
    client.call("batch", at=1001, calls=[
        ["bus.set", {"name": "music", "tempo": 600, "beat_events": True}],
        ["voice.play", {"sound": sound, "bus": "music", "quantize": "bar"}]])
    client.call("batch", at=1001 + 6000, calls=[["bus.set", {"name": "music", "tempo": 900}]])
    assert onset(client.render(13000)[:, 0]) == 1001
    client.call("sync")
    assert [event["time"] - 1001 for event in client.take_events("bus.beat")] == [
        0, 4800, 8400, 11600]

    client.call("bus.set", name="music", tempo=300, beat=0)
    client.call("bus.set", name="music", tempo=900, fade=0.512)
    client.skip(0.512 * RATE)
    assert client.call("bus.get", name="music")["beat"] == approx(5.12)


def test_beat_events_count_bars_and_reach_the_whole_scene(start):
    daemon = start("--rate", 44100)
    client, other = daemon.connect(scene="game"), daemon.connect(scene="game")
    client.call("bus.set", name="music", tempo=TEMPO, beats_per_bar=3, beat_events=True)
    beat = 60 * 44100 / TEMPO
    client.skip(3.5 * beat)
    client.call("bus.set", name="music", beats_per_bar=2)
    client.skip(5 * beat)
    client.call("bus.set", name="music", beat_events=False)
    client.skip(2 * beat)
    places = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (3, 0)]
    for each in client, other:
        each.call("sync")
        assert each.take_events("bus.beat") == [
            {"name": "music", "bar": bar, "beat": within, "time": int(n * beat + 0.5)}
            for n, (bar, within) in enumerate(places)]


@pytest.mark.unsanitized
@pytest.mark.parametrize("rate", [44100, *(pytest.param(rate, marks=pytest.mark.sweep)
                                           for rate in (48000, 96000))])
def test_no_drift_in_an_hour(start, rate):
    band = Band(start("--rate", rate), tempo=133.33)
    for _ in range(120):
        band.client.skip(30 * rate)
    now = band.call("stats")["time"]
    band.play(band.level(), quantize="bar")
    assert now + onset(band.client.render(2 * rate)[:, 0]) == band.frame(8000 + 4 * (
        now > band.frame(8000)))


def test_what_waits_goes_at_once_when_its_clock_does(band):
    playing = band.play(band.level(), volume=0.5)
    band.until(0.5)
    band.play(band.level(), quantize="bar")
    band.call("voice.stop", handle=playing, quantize="bar")
    now = len(band.until(1))
    band.call("bus.set", name="music", tempo=0)
    assert band.until(2)[[now - 1, now, -1]] == approx([0.25, 0.75, 0.5], abs=0.01)


def test_with_no_tempo_it_is_refused_and_nothing_changes(band):
    sound = band.level()
    voice = band.play(sound, bus="effects")
    band.call("cue.define", name="c", sounds=[sound], quantize="beat")
    for method, params, words in [
            ("voice.play", {"sound": sound}, "no bus"),
            ("cue.play", {"name": "c", "bus": "dialogue"}, '"dialogue"'),
            ("voice.set", {"handle": voice, "volume": 0}, '"effects"'),
            ("voice.seek", {"handle": voice, "seconds": 9}, '"effects"'),
            ("voice.stop", {"handle": voice}, '"effects"')]:
        error = band.client.refusal(method, **params, quantize="bar")
        assert error.code == "invalid" and "needs a tempo" in error.message
        assert words in error.message
    assert "needs a tempo" in band.client.refusal("bus.set", name="effects", beat=1).message
    for wrong in "bars", 0, [1]:
        assert "quantize" in band.client.refusal("voice.stop", handle=voice, quantize=wrong).message
    assert (band.until(5) == 0.5).all()


def test_waiting_calls_count_toward_the_limit_and_end_with_their_voice(start):
    band = Band(start("--limit", "scheduled=20"))
    for _ in range(2):
        voice = band.play(band.level())
        band.until(0.1 + len(band.left) / band.frame(1))
        calls = [["voice.set", {"handle": voice, "pan": 1, "quantize": 100}]] * 30
        errors = [error for error, _ in band.call("batch", calls=calls)["results"]]
        assert not errors[15] and errors[25]["code"] == "limit"
        band.call("voice.stop", handle=voice)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("at", [20003, 3 * 7001 - 5, 3 * 7001 + 5])
def test_sync_with_takes_the_playhead_wrapped_into_its_own_loop(any_band, stream, at):
    band = any_band
    leader = band.play(band.ruler(7001, stream), loop=True, volume=0)
    band.play(band.ruler(5000, stream), loop=True, loop_start=1000 / band.rate, sync_with=leader,
              at=at)
    out = band.client.render(at + 1000)[:, 0] * 2**18
    assert not out[:at].any()
    first = at % 7001
    frame = first + 700
    assert out[at + 700] == approx(frame if frame < 5000 else 1000 + (frame - 1000) % 4000, abs=0.1)


def test_sync_with_a_leader_that_starts_seeks_or_stops_on_the_same_boundary(band):
    ruler = band.ruler(2**18)
    band.until(0.1)
    first = band.play(ruler, quantize="beat", offset=0.5, volume=0, pitch=1.5)
    second = band.play(ruler, sync_with=first, volume=0, pitch=1.5)
    band.until(1.1)
    band.call("voice.stop", handle=second, quantize="beat")
    band.play(band.ruler(2**18, rate=24000), sync_with=second, quantize="beat", pitch=1.5)
    out = band.until(3) * 2**18
    assert not out[:band.frame(2)].any()
    assert out[-1] == approx((24000 + 1.5 * (len(out) - 1 - band.frame(1))) / 2, abs=0.2)

    band.call("voice.stop_all")
    band.until(3.5)
    leader = band.play(ruler, volume=0)
    band.call("voice.seek", handle=leader, seconds=2, quantize="bar")
    band.play(ruler, sync_with=leader, quantize="bar")
    band.play(band.level(), sync_with=second, volume=0)  # it has ended, which is no error
    out = band.until(5) * 2**18
    assert out[-1] == approx(2 * RATE + len(out) - 1 - band.frame(4), abs=0.1)


def test_under_a_real_clock_streams_stay_on_the_grid(start):
    daemon = start(clock="null")
    band, path = Band(daemon), daemon.folder / "out.wav"
    up, down = band.ruler(2**18, True), band.load(-np.arange(2**18, dtype="f4") / 2**18, True)
    recording = band.call("record.start", path=str(path))["handle"]
    (_, _), (_, voice), (_, loaded) = band.call("batch", calls=[
        ["bus.set", {"name": "music", "beat": 0}],
        ["voice.play", {"sound": up, "bus": "music", "quantize": "bar", "volume": 2}],
        ["voice.play", {"sound": band.ruler(2**18), "bus": "music", "volume": 0}]])["results"]
    band.play(down, sync_with=loaded["handle"], volume=2)
    time.sleep(0.1)
    band.call("batch", calls=[
        ["voice.seek", {"handle": each["handle"], "seconds": 2, "quantize": 4}]
        for each in band.call("voice.list")["voices"]])
    eventually(lambda: band.call("voice.get", **voice)["seconds"] > 2.2)
    band.call("record.stop", handle=recording)
    assert np.abs(read_wav(path)[-2000:]).max() * 2**18 < 1


@pytest.mark.parametrize("rate", EACH_RATE)
@pytest.mark.parametrize("place", [{}, {"position": [0, 0, -1]}])
def test_the_pitches_of_buses_and_the_scene_multiply(start, rate, place):
    client = start("--rate", rate).connect()
    client.call("bus.create", name="steps", parent="effects", pitch=1.5)
    voice = client.play(client.load(sine(1000, rate=rate)), bus="steps", loop=True, pitch=2,
                        **place)
    assert frequency(client.render(4096)[:, 0], rate) == approx(3000, abs=1)
    client.call("bus.set", name="effects", pitch=0.5)
    assert frequency(client.render(4096)[:, 0], rate) == approx(1500, abs=1)
    before = client.call("voice.get", handle=voice)["seconds"]
    client.call("scene.set", pitch=0.25, fade=8192 / rate)
    assert largest_step(client.render(8192)) < 0.5 * 2 * np.pi * 1500 / rate
    moved = client.call("voice.get", handle=voice)["seconds"] - before
    assert moved * rate == approx(8192 * 1.5 * 0.625, abs=1)
    assert frequency(client.render(8192)[:, 0], rate) == approx(375, abs=1)
    assert client.call("voice.get", handle=voice)["pitch"] == 2
    text = client.call("voice.explain", handle=voice)["text"]
    assert 'Bus "effects" multiplies its pitch by 0.5' in text and "scene multiplies" in text
    client.call("voice.set", handle=voice, bus=None)
    assert frequency(client.render(8192)[1024:, 0], rate) == approx(500, abs=1)

"""Seeded random calls at voices, buses, emitters and sounds."""
from collections import Counter
from random import Random

import numpy as np
import pytest
from support.audio import RATE, largest_step, sine
from support.client import Refused, record

PEAK, MOST_VOICES, HIGHEST_PITCH = 0.5, 2, 1.5
BUSES = ["music", "effects", "dialogue", "a", "b"]


class Meddler:
    def __init__(self, client, seed, folder):
        self.client, self.random, self.folder = client, Random(seed), folder
        self.voices, self.sounds, self.emitters = [], [], []
        self.time = 0

    def some(self, chance, **choices):
        return {key: self.random.choice(values) for key, values in choices.items()
                if self.random.random() < chance}

    def place(self):
        return [self.random.uniform(-1.5, 1.5) for _ in range(3)]

    def when(self):
        return self.some(0.3, at=[self.time + self.random.randrange(1500)])

    def properties(self):
        return self.some(
            0.15, volume=[0, 0.5, 1, 1], pan=[-1, 0, 1], pitch=[0.5, 1, HIGHEST_PITCH], bus=BUSES,
            loop=[True, True, False], paused=[True, False, False], muted=[True, False, False],
            solo=[True, False, False], lowpass=[0, 50, 3000], occlusion=[0, 0, 0.7],
            priority=[0, 1], position=[self.place(), self.place(), [500, 0, 0]],
            emitter=self.emitters[-2:] or [None], speed=[0.5, 1, 1, 3])

    def recent(self, handles):
        return self.random.choice(handles[-MOST_VOICES:])

    def load(self):
        seconds = self.random.choice([0.01, 0.2, 1])
        tone = sine(100, seconds, PEAK, 44100)
        handle = self.client.load(np.stack([tone] * self.random.choice([1, 2]), 1), 44100)
        self.sounds.append(handle)
        if self.random.random() < 0.4:
            path = str(self.folder / f"{handle}.wav")
            self.client.call("sound.save", handle=handle, path=path)
            self.sounds.append(self.client.call("sound.load", path=path, stream=True)["handle"])

    def play(self):
        self.voices.append(self.client.play(
            self.recent(self.sounds), **{"loop": True, **self.properties()}, **self.when(),
            **self.some(0.2, delay=[0.003], offset=[0.0025], fade_in=[0.02], queue=["q"],
                        progress_events=[True],
                        after=self.voices[-1:] or [None])))

    def create_emitter(self):
        self.emitters.append(self.client.call("emitter.create", position=self.place())["handle"])

    def lift_gates(self):
        """Pauses and mutes pile up, and silence shows nothing."""
        self.client.call("scene.set", volume=1, paused=False)
        for bus in BUSES:
            self.client.notify("bus.set", name=bus, reset=["volume", "paused", "muted", "solo"])

    def other_call(self):
        voice, bus = {"handle": self.recent(self.voices)}, {"name": self.random.choice(BUSES)}
        fade = self.some(0.4, fade=[0.001, 0.05])
        gates = self.some(0.3, volume=[0, 0.5, 1, 1, 1], paused=[True, False, False, False])
        return self.random.choice(4 * [("voice.set", {**voice, **self.properties(), **fade})] + [
            ("voice.seek", {**voice, "seconds": self.random.choice([0, 0.0025, 0.1075, 5])}),
            ("voice.stop", {**voice, **fade}),
            ("bus.create", {**bus, **gates, **fade, **self.some(
                0.2, muted=[True, False, False], solo=[True, False, False], lowpass=[0, 300],
                speed=[0.7, 1, 2], parent=BUSES + [None],
                duck=[{"by": self.random.choice(BUSES)}])}),
            ("bus.free", {"name": self.random.choice("ab")}),
            ("scene.set", {**gates, **fade, **self.some(0.3, spatial=["pan", "head"])}),
            ("transforms", {"data": record(self.recent(self.voices + self.emitters[-1:]),
                                           self.place(), jump=self.random.random() < 0.3)}),
            self.random.choice([("sound.free", {"handle": self.sounds[0]}),
                                ("emitter.free", {"handle": self.recent(self.emitters)})]),
        ])

    def meddle(self):
        action = self.random.choices(
            [self.play, self.load, self.create_emitter, self.lift_gates, None],
            [15, 2, 2, 8, 73])[0]
        try:
            if action:
                action()
            else:
                self.client.call("batch", calls=[self.other_call()], **self.when())
        except Refused as error:
            assert error.code in ("stale_handle", "not_found"), error


@pytest.mark.parametrize("seed, block", [(1, 256), (2, 256), (3, 32), (4, 512)])
def test_output_has_no_step_each_voice_ends_once_and_nothing_is_left(start, seed, block):
    daemon = start("--block", block)
    client = daemon.connect()
    client.call("scene.set", max_voices=MOST_VOICES)
    meddler = Meddler(client, seed, daemon.folder)
    meddler.load()
    meddler.create_emitter()
    meddler.voices.append(client.play(meddler.sounds[0]))
    parts = []
    for _ in range(400):
        for _ in range(meddler.random.randrange(4)):
            meddler.meddle()
        parts.append(client.render(meddler.random.choice([1, 200, 1000])))
        meddler.time += len(parts[-1])
    client.call("voice.stop_all")
    output = np.concatenate([*parts, client.render(RATE // 2)])

    assert np.isfinite(output).all() and not output[-1].any()
    assert np.mean(np.abs(output[:meddler.time]).max(1) > 1e-3) > 0.1
    assert largest_step(output) <= 0.04 * PEAK * HIGHEST_PITCH * MOST_VOICES
    ended = Counter(event["handle"] for event in client.take_events("voice.ended"))
    assert ended == Counter(meddler.voices)
    for sound in meddler.sounds:
        client.notify("sound.free", handle=sound)
    stats = client.call("stats")
    assert [stats[key] for key in ("voices", "audible", "sounds", "sound_bytes")] == [0] * 4


WINDOW, STEP = 1024, 5120  # frames; each step ends in a window that is measured
BINS = [4, 8, 12, 16, 20, 24]  # of the window's spectrum: each voice has a tone of its own
FLOOR_DB = -55


class Director(Meddler):
    """Also throws teleports, chains, feeds and long fades, and leaves pitch and filters alone."""

    def __init__(self, client, seed, folder):
        super().__init__(client, seed, folder)
        self.bins, self.feeds = {}, {}

    def when(self):
        """Early in this step or a later one, so that all but fades have settled by the window."""
        return self.some(0.4, at=[self.time + STEP * self.random.randrange(3) + 100])

    def place(self):
        return [self.random.uniform(-6, 6) for _ in range(3)]

    def properties(self):
        given = super().properties()
        return {key: given[key]
                for key in given.keys() - {"pitch", "speed", "lowpass", "occlusion", "loop"}}

    def recent(self, handles):
        return self.random.choice(handles[-4:])

    def tone(self, tone_bin, frames):
        return np.sin(2 * np.pi * tone_bin / WINDOW * np.arange(frames)).astype("<f4")

    def load(self):
        """Writes to a feed, which has perhaps run dry."""
        for voice in self.feeds.keys() & self.bins.keys():
            pcm = self.tone(self.bins[voice], WINDOW * self.random.choice([7, 20]))
            self.client.call("feed.write", handle=self.feeds[voice], pcm=pcm.tobytes())

    def play(self):
        free = [each for each in BINS if each not in self.bins.values()]
        if not free:
            return
        is_feed = self.random.random() < 0.25
        sound = (self.client.call("feed.open", rate=RATE, buffer=5)["handle"] if is_feed
                 else self.client.load(self.tone(free[0], 22 * WINDOW)))
        voice = self.client.play(
            sound, loop=not is_feed and self.random.random() < 0.6, **self.properties(),
            **self.when(), **self.some(0.25, delay=[0.15], fade_in=[0.4], queue=["q"],
                                       after=self.voices[-2:] or [None]))
        self.voices.append(voice)
        self.bins[voice] = free[0]
        if is_feed:
            self.feeds[voice] = sound
            self.load()

    def other_call(self):
        voice, bus = {"handle": self.recent(self.voices)}, {"name": self.random.choice(BUSES)}
        fade, emitter = self.some(0.5, fade=[0.5, 2]), self.recent(self.emitters)
        gates = self.some(0.4, volume=[0, 0.3, 1, 2], paused=[True, False, False])
        return self.random.choice(3 * [("voice.set", {**voice, **self.properties(), **fade})] + [
            ("voice.set", {**voice, **gates, **fade}),
            ("voice.stop", {**voice, **fade}),
            ("bus.create", {**bus, **gates, **fade, **self.some(
                0.2, muted=[True, False, False], solo=[True, False, False],
                parent=BUSES + [None])}),
            ("bus.free", {"name": self.random.choice("ab")}),
            ("scene.set", {**gates, **fade}),
            ("listener.set", {"position": self.place()}),
            ("emitter.set", {"handle": emitter, "position": self.place()}),
            ("transforms", {"data": record(self.random.choice([voice["handle"], emitter]),
                                           self.place(), jump=True)}),
        ])

    def told(self):
        """Each voice's level in dB, or the floor."""
        calls = [["voice.explain", {"handle": voice}] for voice in self.bins]
        results = [result for _, result in self.client.call("batch", calls=calls)["results"]]
        self.texts = [result and result["text"] for result in results]
        return np.array([max(sum(stage["db"] for stage in result["stages"]), FLOOR_DB)
                         if result else FLOOR_DB for result in results])

    def heard(self):
        window = np.hanning(WINDOW + 1)[:-1, None]
        spectrum = np.fft.rfft(self.client.render(WINDOW) * window, axis=0) * 4 / WINDOW
        levels = np.linalg.norm(spectrum[list(self.bins.values())], axis=1)
        return np.maximum(20 * np.log10(levels + 1e-9), FLOOR_DB)


@pytest.mark.parametrize("seed", [1, 2, 3, *(pytest.param(seed, marks=pytest.mark.sweep)
                                             for seed in range(4, 40))])
def test_what_explain_says_is_what_is_rendered(daemon, client, seed):
    director = Director(client, seed, daemon.folder)
    director.create_emitter()
    director.voices.append(client.play(client.load([0.0])))
    audible = 0
    for _ in range(150):
        for _ in range(director.random.randrange(5)):
            director.meddle()
        client.skip(STEP - WINDOW - 256)
        before = director.told()
        client.skip(256)
        heard, after = director.heard(), director.told()
        director.time += STEP
        # A tone that starts or ends within the window spills into the others' bins.
        if (np.abs(after - before) < 6).all():
            error = np.abs(heard - (before + after) / 2) - np.abs(after - before) / 2
            assert (error < np.where(heard > FLOOR_DB + 15, 0.2, 3)).all(), (
                f"{before} {heard} {after} {director.texts}")
            audible += (heard > FLOOR_DB).sum()
        for event in client.take_events("voice.ended"):
            director.bins.pop(event["handle"], None)
    assert audible

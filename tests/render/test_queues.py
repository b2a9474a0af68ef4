"""Queues of voices, and choosing which voices to stop or to steal."""
import json

import numpy as np
import pytest

from support.audio import RATE, noise
from support.sound_files import wav, write

BLOCK = 256


def steady(client, level, frames):
    return client.load(np.full(frames, level))


def left(client, frames):
    return client.render(frames)[:frames, 0]


def playing(client):
    client.skip(2 * BLOCK)
    return [voice["handle"] for voice in client.call("voice.list")["voices"]]


def test_lines_follow_each_other_to_the_frame(client):
    lines = [noise(seed=n)[:frames] for n, frames in enumerate([700, 3, 0, 40, 1000])]
    voices = [client.play(client.load(line), queue="speech", pan=-1) for line in lines]
    client.play(steady(client, 0.5, 10), queue="other", pan=1)
    state = client.call("voice.get", handle=voices[-1])
    assert (state["waits_for"], state["queue"]) == ("queue", "speech")
    assert "queue" in client.call("voice.explain", handle=voices[-1])["text"]
    audio = client.render(8 * BLOCK)
    assert np.array_equal(audio[:1743, 0], np.concatenate(lines)) and not audio[1743:].any()
    assert audio[0, 1] == 0.5
    client.play(steady(client, 0.5, 10), queue="speech", pan=-1)
    assert left(client, 1) == 0.5


def test_a_line_waits_for_every_layer_its_leader_and_its_delay(client):
    client.call("cue.define", name="line", queue="speech", pan=-1, layers=[
        {"sounds": [steady(client, 0.25, 900)]},
        {"sounds": [steady(client, 0.125, 100)], "delay": 1000 / RATE}])
    client.call("cue.play", name="line")
    client.call("cue.play", name="line")
    leader = client.play(steady(client, 0, 2500))
    client.play(steady(client, 0.5, 100), queue="speech", after=leader, pan=-1)
    client.play(steady(client, 1, 100), queue="speech", after=leader, delay=50 / RATE, pan=-1)
    wanted = np.repeat([0.25, 0, 0.125] * 2 + [0, 0.5, 0, 1, 0],
                       [900, 100, 100] * 2 + [300, 100, 50, 100, 50])
    assert np.array_equal(left(client, len(wanted)), wanted)


def test_a_line_that_is_stopped_or_fails_leaves_no_gap(client):
    client.play(steady(client, 0.25, 1000), queue="speech", pan=-1)
    stopped = client.play(steady(client, 1, 1000), queue="speech")
    client.play(steady(client, 0.5, 100), after=stopped, pan=1)
    client.refusal("voice.play", sound=steady(client, 1, 9), queue="speech", bus="none")
    client.play(steady(client, 0.5, 100), queue="speech", pan=-1)
    client.call("voice.stop", handle=stopped, fade=1)
    audio = client.render(1200)[:1200]
    assert np.array_equal(audio.T, [np.repeat([0.25, 0.5, 0], [1000, 100, 100]),
                                    np.repeat([0, 0.5, 0], [1000, 100, 100])])


@pytest.mark.parametrize("way", ["after", "queue"])
def test_a_voice_behind_a_stopped_link_is_said_to_wait(client, way):
    sound = steady(client, 0.5, 3 * BLOCK)
    first = client.play(sound, queue="q")
    stopped = client.play(sound, **{way: first if way == "after" else "q"})
    last = client.play(sound, after=stopped, delay=1)
    client.call("voice.stop", handle=stopped)
    for cause in "after", "delay":
        client.skip(2 * BLOCK)
        assert client.call("voice.get", handle=last)["waits_for"] == cause


@pytest.mark.parametrize("at", [0, 1500])
def test_an_interruption_cuts_the_queue_smoothly(client, at):
    client.call("scene.set", max_voices=4 + bool(at))
    long = steady(client, 0.5, RATE)
    other = client.play(long, volume=0, priority=-1)
    earlier = [client.play(long, queue="menu", pan=-1) for _ in range(3)]
    client.skip(BLOCK)
    client.refusal("voice.play", sound=long, queue="menu", interrupt=True, bus="none")
    new = client.play(long, queue="menu", interrupt=True, pan=1, at=at)
    audio = client.render(10 * BLOCK)
    begins = np.flatnonzero(audio[:, 1])[0]
    assert 0 < begins + BLOCK - max(at, BLOCK) < 0.003 * RATE
    assert not audio[begins:, 0].any() and np.abs(np.diff(audio[:, 0])).max() < 0.01
    assert playing(client) == [other, new]
    assert {(end["handle"], end["reason"]) for end in client.take_events("voice.ended")} == {
        (voice, "stopped") for voice in earlier}


def test_what_a_queue_refuses(client):
    sound = steady(client, 0.5, 10)
    assert "needs a queue" in client.refusal("voice.play", sound=sound, interrupt=True).message
    assert "empty" in client.refusal("voice.play", sound=sound, queue="").message
    assert "layers[0].queue is for the whole cue" in client.refusal(
        "cue.define", name="line", layers=[{"sounds": [sound], "queue": "q"}]).message
    assert not playing(client)


@pytest.mark.parametrize("seed", range(3))
def test_random_lines_never_overlap_or_pass_each_other(client, seed):
    random, voices, audio = np.random.default_rng(seed), [], []
    sounds = [steady(client, 0.5, frames) for frames in (1, 90, 700)]
    for _ in range(120):
        if random.random() < 0.25 and voices:
            client.notify("voice.stop", handle=voices[-random.integers(1, min(len(voices), 5) + 1)])
        else:
            voices.append(client.play(sounds[random.integers(3)], queue="q", pan=-1,
                                      interrupt=bool(random.random() < 0.1), progress_events=True))
        if random.random() < 0.4:
            audio.append(left(client, BLOCK))
    audio.append(left(client, 40 * BLOCK))
    assert np.concatenate(audio).max() == 0.5 and not playing(client)
    starts = {event["handle"]: event["time"] for event in client.take_events("voice.started")}
    ends = {event["handle"]: event["time"] for event in client.take_events("voice.ended")}
    assert set(ends) == set(voices) and len(starts) > 20
    for n, voice in enumerate(voices):
        assert starts.get(voice, np.inf) >= max([0, *(ends[other] for other in voices[:n])])


def test_stop_all_takes_those_that_match_every_key(client):
    sound, emitter = steady(client, 0.01, RATE), client.call("emitter.create")["handle"]
    keys = {"tag": "rain", "emitter": emitter, "queue": "q", "bus": "music"}
    for chosen in ["tag"], ["emitter"], ["queue"], ["tag", "bus"], ["queue", "emitter"]:
        plays = [{key: keys[key] for n, key in enumerate(keys) if bits >> n & 1}
                 for bits in range(16)]
        voices = [client.play(sound, **play) for play in plays]
        client.call("voice.stop_all", queue="unused")
        client.call("voice.stop_all", tag="rai")
        client.call("voice.stop_all", **{key: keys[key] for key in chosen})
        assert playing(client) == [voice for voice, play in zip(voices, plays)
                                   if not set(chosen) <= set(play)]
        client.call("voice.stop_all")
    client.call("emitter.free", handle=emitter)
    assert client.refusal("voice.stop_all", emitter=emitter).code == "stale_handle"


@pytest.mark.parametrize("steal, lost, reason", [("oldest", 0, "stolen"), ("quietest", 1, "stolen"),
                                                 ("none", 3, "refused")])
def test_a_cue_steals_as_its_bank_says(client, tmp_path, steal, lost, reason):
    write(tmp_path / "hum.wav", wav(np.full(RATE, 0.25)))
    bank = {"version": 1, "cues": {"hum": {"sounds": ["hum.wav"], "max_instances": 3, "pan": -1,
                                           "steal": steal}}}
    client.call("bank.load", path=str(write(tmp_path / "b.json", json.dumps(bank).encode())))
    volumes, voices = [0.5, 0.25, 1, 0.125], []
    for volume in volumes:
        voices.append(client.call("cue.play", name="hum", volume=volume)["handle"])
        client.skip(2 * BLOCK)
    assert left(client, 1) == 0.25 * (sum(volumes) - volumes[lost])
    assert [(end["handle"], end["reason"]) for end in client.take_events("voice.ended")] == [
        (voices[lost], reason)]


def test_a_cue_that_steals_nothing_can_still_interrupt_itself(client):
    client.call("cue.define", name="item", sounds=[steady(client, 0.5, RATE)], max_instances=1,
                steal="none", queue="menu", interrupt=True)
    client.call("cue.play", name="item")
    second = client.call("cue.play", name="item")["handle"]
    client.call("cue.play", name="item", queue=None)
    assert playing(client) == [second]

"""The scene's max_voices."""
from random import Random

import pytest

from support.client import record
from support.model import endings, playing, settled_level, steady


def test_a_quiet_beacon_of_top_priority_survives_200_loud_effects(client):
    client.call("scene.set", max_voices=16)
    beacon = client.play(client.load([[0, 0.01]] * 100), loop=True, priority=10)
    effect = client.load([[0.05, 0]] * 100)
    effects = []
    for index in range(200):
        effects.append(client.play(effect, loop=True))
        if index % 7 == 0:
            assert client.render(256)[:, 1] == pytest.approx(0.01)
    assert client.render(1024)[-1] == pytest.approx([15 * 0.05, 0.01])
    assert playing(client) == [beacon] + effects[-15:]
    assert endings(client) == dict.fromkeys(effects[:-15], "stolen")


@pytest.mark.parametrize("mixed", [False, True])
@pytest.mark.parametrize("quieter", [{"volume": 0.1}, {"position": [0, 0, 50]}, {"muted": True},
                                     {"bus": "music"}, {"occlusion": 1}])
def test_the_quietest_of_the_lowest_priority_goes(client, quieter, mixed):
    client.call("scene.set", max_voices=4)
    client.call("bus.set", name="music", volume=0.1)
    sound = steady(client)
    client.play(sound, loop=True, priority=1, volume=0.001)
    client.play(sound, loop=True)
    victim = client.play(sound, loop=True, **quieter)
    client.play(sound, loop=True)
    if mixed:
        client.skip(1024)
    client.play(sound, loop=True, priority=1)
    client.skip(512)
    assert endings(client) == {victim: "stolen"}


def test_loudness_is_as_of_the_latest_change(client):
    client.call("scene.set", max_voices=3)
    sound = steady(client)
    _, moved, lowered = (client.play(sound, loop=True, position=[0, 0, z]) for z in (5, 1, 1))
    client.call("transforms", data=record(moved, (0, 0, 20)))
    client.skip(4096)
    client.call("voice.set", handle=lowered, volume=0.001)
    for victim in (lowered, moved):
        client.play(sound, loop=True)
        client.skip(512)
        assert endings(client) == {victim: "stolen"}


def test_a_voice_below_all_others_is_refused_after_its_answer(client):
    client.call("scene.set", max_voices=1)
    sound = steady(client)
    client.play(sound, loop=True)
    request = client.send("voice.play", sound=sound, priority=-1, tag="late")
    assert client.receive()[:2] == [1, request]
    refused = client.wait(request)["handle"]
    assert client.wait_event("voice.ended") == {"handle": refused, "reason": "refused", "time": 0,
                                                "tag": "late"}
    assert settled_level(client) == 0.5


def test_a_stopped_voice_gives_up_its_place_at_once_and_a_failed_play_steals_none(client):
    client.call("scene.set", max_voices=2)
    sound = steady(client)
    kept, stopped = client.play(sound, loop=True, volume=0.5), client.play(sound, loop=True)
    client.skip(256)
    client.refusal("voice.play", sound=sound, handle=kept)
    client.call("voice.stop", handle=stopped)
    client.play(sound, loop=True)
    assert settled_level(client) == 0.75
    assert endings(client) == {stopped: "stopped"}


def test_a_lower_limit_keeps_the_most_important(client):
    sound = steady(client)
    voices = [client.play(sound, loop=True, volume=volume, priority=priority)
              for volume, priority in [(0.25, 1), (0.5, 0), (1, 0), (2, -1)]]
    client.call("scene.set", max_voices=2)
    assert settled_level(client) == 0.625
    assert endings(client) == {voices[1]: "stolen", voices[3]: "stolen"}


UNHEARD = [{"position": [0, 300, 0]}, {"muted": True}, {"bus": "music"}, {"volume": 1e-6}]


@pytest.mark.parametrize("limit", ["scene", "cue"])
@pytest.mark.parametrize("unheard", UNHEARD)
def test_a_voice_out_of_earshot_steals_from_no_louder_one(client, limit, unheard):
    client.call("scene.set", max_voices=2 if limit == "scene" else 9)
    client.call("bus.set", name="music", volume=0)
    client.call("cue.define", name="torch", sounds=[steady(client, 0.25)], loop=True,
                max_instances=2 if limit == "cue" else 0)

    def play(**keys):
        return client.call("cue.play", name="torch", **keys)["handle"]

    far, first = play(position=[900, 0, 0]), play()
    other = play(**unheard)
    assert endings(client) == {far: "stolen"}
    client.call("voice.stop", handle=other)
    play()
    refused = play(**unheard)
    assert settled_level(client) == 0.5
    assert endings(client) == {other: "stopped", refused: "refused"}
    play(priority=1, **unheard)
    assert settled_level(client) == 0.25
    assert endings(client) == {first: "stolen"}


def test_a_crowd_is_ranked_anew_when_the_listener_moves(client):
    client.call("scene.set", max_voices=300)
    sound = steady(client, 0.001)
    voices = [client.play(sound, loop=True, position=[n / 4, 0, 2]) for n in range(300)]
    client.skip(512)
    client.call("listener.set", position=[75, 0, 0])
    client.skip(4096)
    client.call("batch", calls=[["voice.play", {"sound": sound, "loop": True}]] * 5)
    client.skip(512)
    assert endings(client) == dict.fromkeys(voices[:5], "stolen")


def test_stealing_follows_a_sorted_list(client):
    random, sound, ranks = Random(7), steady(client, 0.001), {}
    client.call("scene.set", max_voices=40)
    for order in range(400):
        keys = {"priority": random.choice([-2**31, -1, 0, 2**31 - 1]),
                "volume": random.choice([0.25, 0.5, 1])}
        rank, wanted = (keys["priority"], keys["volume"]), {}
        if ranks and random.random() < 0.3:
            voice = random.choice(list(ranks))
            client.call("voice.set", handle=voice, **keys)
            ranks[voice] = (*rank, ranks[voice][2])
            continue
        least = min(ranks, key=ranks.get) if len(ranks) == 40 else None
        voice = client.play(sound, loop=True, **keys)
        ranks[voice] = (*rank, order)
        if least:
            wanted = {least: "stolen"} if ranks[least][0] <= rank[0] else {voice: "refused"}
            del ranks[next(iter(wanted))]
        assert endings(client) == wanted

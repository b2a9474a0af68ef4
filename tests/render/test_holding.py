"""What a pause holds, and chains of `after` that lose a link."""
import numpy as np
import pytest

from support.audio import BLOCK, RATE, constant, largest_step, sine

ECHO = {"delay": 0.2, "feedback": 0.5, "wet": 1}


def pause(client, holder, paused, voice=None):
    target = {"voice": {"handle": voice}, "bus": {"name": "effects"}, "scene": {}}[holder]
    client.call(f"{holder}.set", paused=paused, **target)


@pytest.mark.parametrize("holder", ["bus", "scene"])
def test_a_pause_holds_an_echo_and_loses_none_of_it(client, holder):
    client.call("bus.create", name="guns", parent="effects", echo=ECHO)
    sound = client.load(sine(200, 0.1))
    client.play(sound, bus="guns")
    unbroken = client.render(16 * RATE // 3)
    client.play(sound, bus="guns")
    before = client.render(44 * BLOCK)  # into the first repeat
    pause(client, holder, True)
    held = client.render(100 * BLOCK)
    pause(client, holder, False)
    after = client.render(200 * BLOCK)
    assert not held[108:].any()
    assert largest_step(np.concatenate([before, held, after])) < 0.015
    assert np.square(after).sum() == pytest.approx(np.square(unbroken[len(before):]).sum(),
                                                   rel=0.05)


@pytest.mark.parametrize("only", [{}, {"bus": "effects"}])
def test_stopping_all_in_a_pause_drops_the_echo(client, only):
    client.call("bus.set", name="effects", echo=ECHO)
    client.play(client.load(sine(200, 0.1)), bus="effects")
    client.skip(30 * BLOCK)
    pause(client, "scene", True)
    client.skip(4 * BLOCK)
    client.call("voice.stop_all", fade=1, **only)
    pause(client, "scene", False)
    assert not client.render(100 * BLOCK).any()


@pytest.mark.parametrize("holder", ["voice", "bus", "scene"])
@pytest.mark.parametrize("played, paused_for", [(4, 4), (4, 0), (0, 4)])
def test_a_stop_ends_a_held_voice_at_once(client, holder, played, paused_for):
    voice = client.play(client.load(constant()), loop=True, bus="effects")
    client.skip(played * BLOCK)
    pause(client, holder, True, voice)
    client.skip(paused_for * BLOCK)
    client.call("voice.stop", handle=voice, fade=5)
    client.skip(BLOCK)
    assert [event["reason"] for event in client.take_events("voice.ended")] == ["stopped"]


def test_a_voice_that_is_resumed_and_stopped_together_fades_out(client):
    voice = client.play(client.load(constant()), loop=True, pan=-1)
    client.skip(BLOCK)
    pause(client, "scene", True)
    client.skip(4 * BLOCK)
    pause(client, "scene", False)
    client.call("voice.stop", handle=voice, fade=1)
    assert client.render(RATE // 2 + 64)[-64, 0] == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("fade", [0, 1])
@pytest.mark.parametrize("queued", ["before", "with the stop", "afterwards"])
def test_a_chain_closes_up_over_stopped_links(client, fade, queued):
    sound = client.load(constant(0.1))
    first = client.play(sound, pan=-1)
    second = client.play(sound, after=first)
    third = client.play(sound, after=second)
    last = ["voice.play", {"sound": sound, "after": third, "pan": 1}]
    stops = [["voice.stop", {"handle": second}], ["voice.stop", {"handle": third, "fade": fade}]]
    steps = {"before": [[last], stops], "with the stop": [stops + [last], []],
             "afterwards": [stops, [last]]}[queued]
    heard = []
    for calls in steps:
        client.call("batch", calls=calls)
        heard.append(client.render(BLOCK))
    left, right = np.concatenate([*heard, client.render(40 * BLOCK)]).T
    assert np.flatnonzero(left > 0.1)[-1] == 4799 and np.flatnonzero(right > 0.1)[0] == 4800


@pytest.mark.parametrize("failure", ["load", "play"])
def test_a_chain_closes_up_over_a_link_that_fails(client, failure):
    sound = client.load(constant(0.1))
    bad, second = client.call("handles.lease", count=2)["handles"]
    first = client.play(sound, pan=-1)
    load = [["sound.load", {"handle": bad, "data": b"not a sound" * 9}]] * (failure == "load")
    client.call("batch", calls=[
        *load, ["voice.play", {"handle": second, "sound": bad, "after": first}],
        ["voice.play", {"sound": sound, "after": second, "pan": 1}]])
    assert np.flatnonzero(client.render(40 * BLOCK)[:, 1] > 0.1)[0] == 4800

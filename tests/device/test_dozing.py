"""A card that has long been silent is not fed, and wakes for the next sound."""
import time
from pathlib import Path

import numpy as np
import pytest

from support.audio import RATE
from support.client import eventually


def dozes(daemon):
    """A card that is fed wakes the daemon for each of 187 blocks a second."""
    def wakings():
        return sum(int(path.read_text().split()[2])
                   for path in Path(f"/proc/{daemon.process.pid}/task").glob("*/schedstat"))
    before = wakings()
    time.sleep(0.3)
    return 0 <= wakings() - before < 20


def test_a_card_dozes_and_the_next_sound_is_whole(card, on_card):
    ear = card.listen("speakers")
    daemon, wakeful = on_card(), on_card("--device", "headphones")
    unplugged = on_card("--device", "surround")
    client, listener = daemon.connect(), unplugged.connect()
    wakeful.connect().call("profile.set", keep_awake=True)
    samples = np.random.default_rng(1).uniform(0.1, 0.5, RATE // 5)
    sound = client.load(samples)
    first = client.call("sync")
    eventually(lambda: dozes(daemon) and dozes(unplugged))
    assert not dozes(wakeful)
    assert client.call("stats")["device"] == "default"
    last = client.call("sync")
    assert (last["time"] - first["time"]) / RATE == pytest.approx(
        (last["monotonic_ns"] - first["monotonic_ns"]) * 1e-9, abs=0.3)

    mark = ear.frames
    client.play(sound, pan=-1)
    client.wait_event("voice.ended")
    ear.wait_for_silence()
    heard = ear.heard(mark)[:, 0]
    assert np.trim_zeros(heard) == pytest.approx(samples, abs=1e-3)

    card.unplug("surround")
    eventually(lambda: listener.call("stats")["device"] == "default")

"""acoustics.guide: a hidden voice is heard from the way that leads to it."""
import os

import numpy as np
import pytest

from support import rooms
from support.audio import RATE, noise
from support.buildings import DOORWAYS, GROUND_ROOMS, HOUSE, add_building, is_air
from support.rooms import PHYSICAL

BEACON, EAR_HEIGHT = np.array([2, 4.5, 1.5]), 1.6
STARTS = int(os.environ.get("PINNA_GUIDE_STARTS", 1))


def next_door(client):
    """The level and the energy vector of a voice in the middle room, and the way to the door."""
    listener = np.array([19, 1.6, 1])
    add_building(client, HOUSE, 0.15)
    client.call("listener.set", position=listener)
    client.play(client.load(noise(0.1)), position=[11, 1.5, 0.8], loop=True, **PHYSICAL)
    client.skip(0.5 * RATE)
    heard = client.render(0.1 * RATE)
    return (rooms.energy_db(rooms.octave(heard, 1000)), rooms.energy_vector(heard),
            np.mean(DOORWAYS[0], axis=0) - listener)


@pytest.mark.parametrize("where", ["scene", "profile"])
def test_all_of_a_hidden_voice_comes_from_the_doorway(start, where):
    physical_db, physical, _ = next_door(start("--layout", "quad").connect())
    client = start("--layout", "quad").connect()
    if where == "scene":
        client.call("scene.set", acoustics={"guide": 1})
    else:
        client.call("profile.set", guide=1)
    guided_db, guided, doorway = next_door(client)
    assert rooms.degrees_between(guided, doorway * [1, 0, 1]) < 15
    assert np.linalg.norm(guided) > 0.7 > np.linalg.norm(physical)
    assert guided_db == pytest.approx(physical_db, abs=3)


def test_a_voice_in_view_is_left_as_it_is(start):
    responses = []
    for guide in (0, 1):
        client = start().connect()
        client.call("scene.set", acoustics={"guide": guide})
        add_building(client, HOUSE, 0.15)
        responses.append(rooms.impulse_response(client, [16, 1, 1], [19, 1.6, 3], 0.2))
    assert np.array_equal(*responses)


class Body:
    """A player who climbs steps, and slides along the walls that they walk into."""
    EXTENT = 0.18 * np.array([[x, 0, z] for x in (-1, 0, 1) for z in (-1, 0, 1)])

    def __init__(self, client, position, heading):
        self.client, self.position, self.heading = client, position, heading

    def forward(self):
        return np.array([np.sin(self.heading), 0, -np.cos(self.heading)])

    def hear(self):
        self.client.call("listener.set", position=self.position, forward=self.forward())
        return self.client.render(0.1 * RATE)

    def step(self, meters):
        move = meters * self.forward()
        for tried in (move, move * [1, 0, 0], move * [0, 0, 1]):
            place = self.position + tried
            if all(is_air(HOUSE, place + offset).any() for offset in self.EXTENT):
                floor = np.array(HOUSE)[is_air(HOUSE, place), 0, 1].min()
                self.position = np.array([place[0], floor + EAR_HEIGHT, place[2]])
                return


def radians_to_the_right(heard):
    """From the delay between the ears, which cannot tell ahead from behind."""
    longest = round(0.0007 * RATE)
    left, right = rooms.band(heard[len(heard) // 2:], 200, 1500).T
    match = np.correlate(left, right[longest:-longest])
    return np.arcsin((np.argmax(match) - longest) / longest)


def walks_to_the_beacon(client, seed):
    """Turning toward the earlier ear ends in facing the sound, even if it was behind."""
    random = np.random.default_rng(seed)
    low, high = np.array(GROUND_ROOMS[-1], float)
    position = random.uniform(low + 0.4, high - 0.4) * [1, 0, 1] + [0, EAR_HEIGHT, 0]
    body = Body(client, position, random.uniform(0, 2 * np.pi))
    for _ in range(600):
        turn = radians_to_the_right(body.hear())
        body.heading += 0.8 * turn
        if abs(turn) < 0.4:
            body.step(0.25)
        if np.linalg.norm(body.position - BEACON) < 1:
            return True
    return False


@pytest.mark.sweep
def test_a_player_walks_by_ear_through_three_rooms_and_up_the_stairs(daemon):
    arrivals = 0
    for seed in range(STARTS):
        client = daemon.connect()
        client.call("scene.set", spatial="hrtf", acoustics={"guide": 1})
        add_building(client, HOUSE, 0.15)
        client.play(client.load(noise(1)), position=BEACON, loop=True, **PHYSICAL)
        arrivals += walks_to_the_beacon(client, seed)
        client.close()
    print(f"{arrivals} of {STARTS} arrived")
    assert arrivals >= 0.9 * STARTS

"""Sound that finds its way through doorways and round pillars."""
import numpy as np
import pytest

from support import rooms
from support.audio import RATE, db, largest_step, noise, share_db, sine
from support.client import listener_record
from support.rooms import PHYSICAL, add_box, add_mesh

HEIGHT, LINTEL = 3, 2.1
DOORS = [(5, 4.5), (10, 1), (15, 4.8)]  # each partition's x, and the z of its doorway's middle
LISTENER = [1.5, 1.6, 1.5]


def partitions(thickness=0, overlap=0):
    for x, z in DOORS:
        yield [x, -overlap, -overlap], [x + thickness, HEIGHT + overlap, z - 0.5]
        yield [x, -overlap, z + 0.5], [x + thickness, HEIGHT + overlap, 6 + overlap]
        yield [x, LINTEL, z - 0.5 - overlap], [x + thickness, HEIGHT + overlap, z + 0.5 + overlap]


def sheets():
    return [rooms.shell([0, 0, 0], [20, HEIGHT, 6]), *(rooms.rectangle(*p) for p in partitions())]


def one_mesh(client, material):
    add_mesh(client, *rooms.joined(sheets()), material=material)


def separate_sheets(client, material):
    for part in sheets():
        add_mesh(client, *part, material=material)


def finely_cut(client, material):
    add_mesh(client, *rooms.subdivided(*rooms.joined(sheets()), 10_000), material=material)


def boxes(client, material, overlap=0):
    add_mesh(client, *sheets()[0], material=material)
    for low, high in partitions(0.2, overlap):
        add_box(client, low, high, material=material)


def overlapping_boxes(client, material):
    boxes(client, material, 0.15)


BUILDS = [one_mesh, separate_sheets, finely_cut, boxes, overlapping_boxes]
SOURCES = [[8.5, 1.4, 1.2], [13.5, 1.4, 4.5], [18.5, 1.4, 1]]
DOORWAY = np.subtract([DOORS[0][0], 1.5, DOORS[0][1]], LISTENER)


@pytest.mark.parametrize("build", BUILDS)
def test_heard_from_the_doorway(start, build):
    client = start("--layout", "quad").connect()
    build(client, rooms.DEAD)
    shortest = [[[5, 4]], [[5, 4], [10, 1.5]], [[5, 4], [10, 1.5], [15, 4.3]]]
    for source, bends in zip(SOURCES, shortest):
        way = client.call("acoustics.probe", source=source, listener=LISTENER)["diffracted"]
        assert rooms.degrees_between(way["direction"], DOORWAY) < 15
        length = np.linalg.norm(np.diff([LISTENER[::2], *bends, source[::2]], axis=0), axis=1).sum()
        assert way["length"] == pytest.approx(length, abs=0.15 * len(bends) * 2)
        response = rooms.impulse_response(client, source, LISTENER, 0.1)
        assert rooms.degrees_between(rooms.energy_vector(response), DOORWAY) < 15


@pytest.mark.parametrize("source", SOURCES[:2])
def test_the_first_sound_comes_from_the_doorway_in_live_rooms(start, source):
    client = start("--layout", "quad").connect()
    boxes(client, {"absorption": 0.3, "scattering": 0.3})
    response = rooms.impulse_response(client, source, LISTENER, 0.5)
    first = np.flatnonzero(np.abs(response).max(axis=1) > 1e-6)[0]
    assert rooms.degrees_between(rooms.energy_vector(response[first:first + 24]), DOORWAY) < 15
    probe = client.call("acoustics.probe", source=source, listener=LISTENER)
    assert rooms.energy_db(rooms.band(response, 250, 2000)) == pytest.approx(
        probe["reflected_db"][3], abs=3)


@pytest.mark.parametrize("build", [
    BUILDS[0], *(pytest.param(build, marks=pytest.mark.sweep) for build in BUILDS[1:])])
def test_a_shut_door_leaves_no_way_round(client, build):
    build(client, {"absorption": 0.2})
    x, z = DOORS[0]
    door = add_box(client, [x - 0.02, 0, z - 0.5], [x + 0.02, LINTEL, z + 0.5], enabled=False)
    client.call("listener.set", position=LISTENER)
    client.play(client.load(noise(0.5)), position=SOURCES[0], loop=True, **PHYSICAL)
    assert np.abs(client.render(0.3 * RATE)).max() > 0.01
    client.call("geometry.set", handle=door, enabled=True)
    probe = client.call("acoustics.probe", source=SOURCES[0])
    assert (probe["diffracted"], probe["paths"], probe["t30"]) == (None, [], [0] * 6)
    assert probe["reflected_db"] == [-120] * 6
    assert client.call("acoustics.probe", source=SOURCES[1])["diffracted"] is None
    client.skip(1.2 * RATE)
    assert np.abs(client.render(0.1 * RATE)).max() < 1e-5


@pytest.mark.parametrize("half, depth",
                         [(5, 0), (5, 0.2), (0.5, 1), (1, 2.5), (200, 0.2), (5, 0.004)])
@pytest.mark.parametrize("offset", [0, 0.1])
def test_round_a_free_standing_wall(client, half, depth, offset):
    add_box(client, [-half, -half, -2 - depth], [half, half, -2])
    probe = client.call("acoustics.probe", source=[offset, 0, -5], listener=[offset, 0, 0])
    length = np.hypot(half - offset, 2) + depth + np.hypot(half - offset, 3 - depth)
    assert probe["diffracted"]["length"] == pytest.approx(length, abs=0.005)


def test_round_a_column_of_many_sides(client):
    angles = np.linspace(0, 2 * np.pi, 25)
    ring = np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1)
    sides = [(np.array([a - [0, 9, 0], b - [0, 9, 0], b + [0, 9, 0], a + [0, 9, 0]]),
              np.array([[0, 1, 2], [0, 2, 3]])) for a, b in zip(ring, ring[1:])]
    add_mesh(client, *rooms.joined(sides), solid=True)
    way = client.call("acoustics.probe", source=[2, 0, 0.01], listener=[-2, 0, 0])["diffracted"]
    assert way["length"] == pytest.approx(2 * 3 ** 0.5 + np.pi / 3, abs=0.03)


def walk_round_the_pillar(client, samples, seconds):
    """Once round, a metre from it, with the source on its far side at first."""
    rooms.add_room(client, rooms.reference("pillar_hall"))
    corners = np.array([[14, 7], [14, 10.5], [5, 10.5], [5, 3.5], [14, 3.5], [14, 7]])
    along = np.cumsum([0, *np.linalg.norm(np.diff(corners, axis=0), axis=1)])
    client.call("listener.set", position=[14, 1.7, 7])
    client.play(client.load(samples), position=[2.16, 1.35, 6.36], loop=True, **PHYSICAL)
    client.skip(RATE)
    requests = []
    for distance in np.linspace(0, along[-1], round(seconds * RATE / 1024)):
        x, z = (np.interp(distance, along, corners[:, axis]) for axis in (0, 1))
        client.notify("transforms", listener=listener_record([x, 1.7, z]))
        requests.append(client.send("render", frames=1024))
    pcm = b"".join(client.wait(request)["pcm"] for request in requests)
    return np.frombuffer(pcm, "<f4").reshape(-1, 2).astype("f8")


@pytest.mark.sweep
@pytest.mark.parametrize("spatial", ["pan", "hrtf"])
def test_a_walk_round_the_pillar_makes_no_click(client, spatial):
    client.call("scene.set", spatial=spatial)
    heard = walk_round_the_pillar(client, sine(100), 12)
    assert largest_step(heard) < 0.02 * np.abs(heard).max()
    for part in np.array_split(heard, 48):
        assert share_db(part[:, 0], 2000, RATE) < -70


@pytest.mark.sweep
def test_a_walk_round_the_pillar_makes_no_jump(client):
    heard = walk_round_the_pillar(client, noise(2), 16)
    window = RATE // 20
    powers = np.sum(heard[:len(heard) // window * window].reshape(-1, 2 * window) ** 2, axis=1)
    levels = db(np.sqrt(powers))
    assert np.ptp(levels) > 8
    assert np.abs(np.diff(levels)).max() < 3

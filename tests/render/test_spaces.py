"""Buildings of several spaces: what passes between them, and how each one rings."""
import numpy as np
import pytest

from support import rooms
from support.audio import RATE, noise
from support.buildings import ATTIC, DOORWAYS, GROUND_ROOMS, HOUSE, add_building
from support.rooms import PHYSICAL, add_box, add_mesh, add_sheet

CLOSET_OFF_A_HALL = [([0, 0, 0], [22, 9, 15]), ([22, 0, 7], [22.2, 2.1, 8]),
                     ([22.2, 0, 6], [25.2, 2.5, 9])]
HALL_T30 = 0.161 * 22 * 9 * 15 / (-2 * (22 * 9 + 9 * 15 + 22 * 15) * np.log(1 - 0.12))  # Eyring
IN_THE_CLOSET = [24.4, 1.4, 6.7], [23.5, 1.6, 8.3]


@pytest.fixture
def quad(start):
    client = start("--layout", "quad").connect()
    client.call("scene.set", acoustics={"air": False})
    return client


def at_1_khz(client, source, listener, seconds, **properties):
    """An impulse response, in which a source at 1 m has an energy of 1."""
    response = rooms.impulse_response(client, source, listener, seconds, **properties)
    return rooms.octave(response, 1000)[RATE // 10:-RATE // 10]


def span_db(response, start, end):
    return rooms.energy_db(response[round(start * RATE):round(end * RATE)])


def next_door_db(area, loss):
    """In the second of two rooms of 6 x 3 x 5 m that absorb 0.1, by diffuse-field theory."""
    absorbed = 0.1 * 2 * (18 + 15 + 30)
    return 10 * np.log10(16 * np.pi * 0.9 / absorbed * area / absorbed) - loss


@pytest.mark.parametrize("crack", [0, 0.0003])
def test_a_neighbour_is_heard_through_the_whole_wall_with_reverb(quad, crack):
    add_building(quad, [([0, 0, 0], [6, 3, 10])], 0.1)
    add_sheet(quad, [0, 0, 5], [6 - crack, 3 - crack, 5],
              material={"absorption": 0.1, "scattering": 0.3, "transmission_loss": 30})
    heard = at_1_khz(quad, [0.5, 1.5, 0.5], [5.5, 1.5, 9.5], 1)
    assert rooms.energy_db(heard) == pytest.approx(next_door_db(18, 30), abs=3)
    assert span_db(heard, 0.05, 1) > rooms.energy_db(heard) - 3


def test_a_shut_door_is_heard_from_the_door(quad):
    add_building(quad, [([0, 0, 0], [6, 3, 5]), ([0, 0, 5.2], [6, 3, 10.2]),
                        ([4.5, 0, 5], [5.5, 2.1, 5.2])], 0.1)
    add_box(quad, [4.45, -0.05, 5.07], [5.55, 2.15, 5.12],
            material={"absorption": 0.1, "transmission_loss": 26})
    heard = at_1_khz(quad, [1, 1.5, 1], [4.2, 1.6, 6.5], 1)
    assert rooms.energy_db(heard) == pytest.approx(next_door_db(2.1, 26), abs=4)
    assert rooms.degrees_between(rooms.energy_vector(heard), [0.8, 0, -1.4]) < 30


@pytest.mark.parametrize("turn", [
    np.eye(3), pytest.param(rooms.rotation(1), marks=pytest.mark.sweep)])
def test_a_closet_rings_briefly_and_its_hall_faintly_after_it(quad, turn):
    add_building(quad, CLOSET_OFF_A_HALL, [0.12, 0.5, 0.5], turn)
    heard = at_1_khz(quad, *np.array(IN_THE_CLOSET) @ turn, 1.3)
    assert span_db(heard, 0.15, 1.3) == pytest.approx(span_db(heard, 0, 0.15) - 30, abs=5)
    t30 = 60 * 0.6 / (span_db(heard, 0.4, 0.7) - span_db(heard, 1, 1.3))
    assert t30 == pytest.approx(HALL_T30, rel=0.2)


@pytest.mark.sweep
def test_a_voice_in_the_hall_leaves_the_closets_reverb_alone(start):
    tails = []
    for hum in (0, 0.001):
        client = start().connect()
        add_building(client, CLOSET_OFF_A_HALL, [0.12, 0.5, 0.5])
        client.play(client.load(np.full(64, 1.0)), position=[11, 1.5, 4], loop=True, volume=hum,
                    **PHYSICAL)
        client.call("listener.set", position=IN_THE_CLOSET[1])
        client.skip(RATE)
        heard = at_1_khz(client, *IN_THE_CLOSET, 0.6)
        tails.append([span_db(heard, at, at + 0.15) for at in (0.03, 0.2, 0.4)])
    assert tails[1] == pytest.approx(tails[0], abs=1.5)


def window_levels(client, count, before_each):
    levels = []
    for index in range(count):
        before_each(index)
        levels.append(rooms.energy_db(client.render(RATE // 10)))
    return np.array(levels)


@pytest.mark.sweep
def test_a_walk_from_the_closet_into_the_hall_makes_no_step(quad):
    add_building(quad, CLOSET_OFF_A_HALL, [0.12, 0.5, 0.5])
    quad.call("listener.set", position=[24.5, 1.6, 7.5])
    quad.play(quad.load(noise(0.1)), position=[15, 1.5, 1], loop=True, **PHYSICAL)
    quad.skip(2 * RATE)
    levels = window_levels(
        quad, 40, lambda n: quad.call("listener.set", position=[24.5 - 0.12 * n, 1.6, 7.5]))
    assert levels[-1] > levels[0] + 6
    assert np.abs(np.diff(levels)).max() < 2.5


@pytest.mark.sweep
def test_a_far_mover_disturbs_nothing(start):
    """Though it has more triangles than the level."""
    levels = []
    for speed in (0, 0.02):
        client = start().connect()
        add_building(client, HOUSE, 0.1)
        crate = add_mesh(client, *rooms.subdivided(*rooms.shell([500, 0, 0], [501, 1, 1]), 4000))
        client.call("listener.set", position=[19, 1.6, 1])
        client.play(client.load(noise(0.1)), position=[3, 1.5, 3], loop=True, **PHYSICAL)
        client.skip(1.5 * RATE)
        levels.append(window_levels(client, 10, lambda n: client.call(
            "geometry.set", handle=crate, transform=rooms.translation(z=speed * n))))
    assert levels[1] == pytest.approx(levels[0], abs=0.1)


@pytest.mark.parametrize("was_open", [False, True])
def test_a_door_changes_the_next_rooms_reverb_within_200_ms(client, was_open):
    add_building(client, HOUSE, 0.6)
    door = add_box(client, [14.27, 0, 3.55], [14.33, 2.15, 4.65], material="wood",
                   enabled=not was_open)
    client.call("listener.set", position=[19, 1.6, 1])
    client.play(client.load(noise(0.1)), position=[11, 1.5, 0.8], loop=True, **PHYSICAL)
    client.skip(RATE)
    before = rooms.energy_db(client.render(0.1 * RATE))
    client.call("geometry.set", handle=door, enabled=was_open)
    client.skip(0.2 * RATE)
    change = rooms.energy_db(client.render(0.1 * RATE)) - before
    assert -change > 12 if was_open else change > 12


@pytest.mark.sweep
def test_a_hatch_that_slides_shut_is_heard_as_one_that_was_always_shut(start):
    """The map of the air does not follow so small a mesh while it is under way."""
    levels = []
    for offsets in (np.linspace(1.2, 0, 7), [0] * 7):
        client = start().connect()
        add_building(client, [*GROUND_ROOMS[1:], ([14.2, 1, 2], [14.4, 2, 3])], 0.4)
        hatch = add_box(client, [14.27, 0.95, 1.95], [14.33, 2.05, 3.05], material="wood")
        client.call("listener.set", position=[19, 1.6, 1])
        client.play(client.load(noise(0.1)), position=[11, 1.5, 0.8], loop=True, **PHYSICAL)
        levels.append(window_levels(client, 20, lambda n: client.call(
            "geometry.set", handle=hatch, transform=rooms.translation(z=offsets[min(n, 6)]))))
    assert levels[0][1] > levels[1][1] + 12
    assert levels[0][-1] == pytest.approx(levels[1][-1], abs=3)


def test_the_probe_names_the_rooms_and_doorways_on_the_way_up_the_stairs(client):
    client.call("scene.set", acoustics={"rays": 64, "order": 0})
    add_building(client, HOUSE, 0.15)
    probe = client.call("acoustics.probe", source=[19, 1.5, 1], listener=[2, 4.6, 1.5])
    assert rooms.degrees_between(probe["diffracted"]["direction"][::2], [5.6, 3.5]) < 2
    assert len(probe["openings"]) == len(probe["spaces"]) - 1
    spaces = [*probe["spaces"][:3], probe["spaces"][-1]]
    for space, (low, high) in zip(spaces, np.array([*GROUND_ROOMS[::-1], ATTIC], float)):
        size = high - low
        assert space["center"] == pytest.approx((low + high) / 2, abs=0.5)
        assert space["volume"] == pytest.approx(size.prod(), rel=0.2)
        eyring = 0.161 * size.prod() / (-2 * size @ np.roll(size, 1) * np.log(1 - 0.15))
        assert space["t30"][2] == pytest.approx(eyring, rel=0.2)
    for opening, doorway in zip([*probe["openings"][:3], probe["openings"][-1]], DOORWAYS):
        assert opening["center"] == pytest.approx(np.mean(doorway, axis=0), abs=0.5)
        assert opening["area"] == pytest.approx(2.1, abs=0.6)


def test_the_probe_gives_a_wall_no_area(client):
    client.call("scene.set", acoustics={"rays": 64, "order": 0})
    add_building(client, GROUND_ROOMS[:2], 0.15)
    probe = client.call("acoustics.probe", source=[3, 1, 1], listener=[12, 1, 1])
    assert (len(probe["spaces"]), probe["openings"][0]["area"]) == (2, 0)
    assert probe["openings"][0]["center"] == pytest.approx([9.1, 1, 1], abs=0.5)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.sweep) for n in (1, 2))])
def test_the_way_through_a_maze_is_found(client, seed):
    """Rooms of 4 m in a row, whose doorways lie anywhere, turned off the axes."""
    doors = np.random.default_rng(seed).uniform(0.2, 4.8, 11)
    boxes = [*(([4.2 * n, 0, 0], [4.2 * n + 4, 2.6, 6]) for n in range(12)),
             *(([4.2 * n + 4, 0, z], [4.2 * n + 4.2, 2, z + 1]) for n, z in enumerate(doors))]
    turn = rooms.rotation(seed)
    client.call("scene.set", acoustics={"rays": 64, "order": 0})
    add_building(client, boxes, 0.1, turn)
    source, listener = np.array([[48, 1, 3], [2, 1, 3]])
    way = client.call("acoustics.probe", source=source @ turn,
                      listener=listener @ turn)["diffracted"]
    middles = [listener, *([4.2 * n + 4.1, 1, z + 0.5] for n, z in enumerate(doors)), source]
    assert 46 < way["length"] < np.linalg.norm(np.diff(middles, axis=0), axis=1).sum()


@pytest.mark.sweep
def test_a_rough_cliff_echoes_on_time(quad):
    distance, x, y = 60, *np.meshgrid(np.arange(-80, 81, 4.0), np.arange(-80, 81, 4.0))
    depths = np.random.default_rng(1).uniform(-1, 1, x.shape) - distance
    first = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    add_mesh(quad, np.stack([x, y, depths], axis=-1).reshape(-1, 3),
             first + [0, 1, len(x) + 1, 0, len(x) + 1, len(x)], material={"absorption": 0.05})
    heard = at_1_khz(quad, [0, 0, -1], [0, 0, 0], 0.7)
    due = 2 * (distance - 1) / rooms.SPEED
    mirror_db = 10 * np.log10(0.95 / (2 * distance) ** 2)
    assert span_db(heard, due - 0.02, due + 0.1) == pytest.approx(mirror_db, abs=3)
    assert span_db(heard, 0.1, due - 0.02) < mirror_db - 30


def test_a_large_voice_is_hidden_by_degrees(client):
    """A sheet of water 8 m wide, behind a screen that covers more and more of it."""
    screen = add_sheet(client, [-40, -20, -10], [0, 20, -10], material=rooms.DEAD)
    shares = []
    for edge in (-3, -1, 0, 1):
        client.call("geometry.set", handle=screen, transform=rooms.translation(edge))
        response = rooms.impulse_response(client, [0, 0, -20], [0, 0, 0], 0.15, size=[8, 1, 0])
        shares.append(10 ** (rooms.energy_db(rooms.octave(response, 4000)) / 10))
    assert np.divide(shares, shares[0]) == pytest.approx([1, 0.75, 0.5, 0.25], abs=0.12)


@pytest.mark.parametrize("facing, gain", [(-1, 1), (1, 0.1)])
def test_a_cone_shapes_an_early_reflection(quad, facing, gain):
    add_sheet(quad, [-9, -9, -6], [9, 9, -6], material={"absorption": 0, "scattering": 0})
    response = rooms.impulse_response(quad, [0, 0, -2], [0, 0, 0], 0.05, direction=[0, 0, facing],
                                      cone={"inner": 60, "outer": 120, "outer_gain": 0.1})
    assert span_db(response, 0.01, 0.05) == pytest.approx(20 * np.log10(gain / 10), abs=1)

"""Early reflections and the reverb of a room."""
import numpy as np
import pytest

from support import rooms
from support.audio import RATE, db, largest_step, noise, rms, sine
from support.client import eventually, record
from support.rooms import PHYSICAL, add_mesh, add_sheet, energy_db, impulse_response

SHOEBOX = rooms.reference("shoebox")
SOURCE, LISTENER = (SHOEBOX["cases"][0][end] for end in ("source", "listener"))
MIRROR = {"absorption": 0.19, "scattering": 0}


@pytest.fixture
def shoebox(client):
    client.call("scene.set", acoustics={"air": False})
    rooms.add_room(client, SHOEBOX)
    return client


def frames(meters):
    return round(meters / rooms.SPEED * RATE)


@pytest.mark.parametrize("layout, spatial, left, right", [
    ("stereo", "pan", [0], [1]), ("stereo", "head", [0], [1]), ("stereo", "hrtf", [0], [1]),
    ("quad", "pan", [0, 2], [1, 3]), ("5.1", "pan", [0, 4], [1, 5]),
    ("7.1", "pan", [0, 4, 6], [1, 5, 7])])
def test_reflections_come_on_time_and_from_their_side(start, layout, spatial, left, right):
    client = start("--layout", layout).connect()
    client.call("scene.set", spatial=spatial, acoustics={"order": 1, "air": False})
    add_sheet(client, [-3, -9, -9], [-3, 9, 9], material=MIRROR)
    add_sheet(client, [6, -9, -9], [6, 9, 9], material=MIRROR)
    for forward, sides in ([0, 0, -1], (left, right)), ([0, 0, 1], (right, left)):
        client.call("listener.set", forward=forward)
        client.skip(0.5 * RATE)
        response = impulse_response(client, [0, 0, -2], [0, 0, 0], 1.5)
        latency = np.argmax(np.abs(response[:200]).max(axis=1))
        for length, near, far in (np.hypot(6, 2), *sides), (np.hypot(12, 2), *sides[::-1]):
            due = frames(length - 2) + latency
            around = response[due - 40:due + 80]
            peak = np.argmax(np.abs(around).max(axis=1)) - 40
            assert abs(peak) <= (0 if spatial == "pan" else 24)
            assert energy_db(around[:, near]) > energy_db(around[:, far]) + 6
            heard = energy_db(rooms.band(around, 200, 5000))
            assert heard == pytest.approx(db(0.9 / length), abs=2.5)


@pytest.mark.parametrize("layout, spatial", [
    ("mono", "pan"), ("stereo", "head"), ("stereo", "hrtf"), ("quad", "pan"), ("5.1", "pan"),
    ("7.1", "pan")])
def test_the_room_is_as_loud_in_every_mode(start, layout, spatial):
    client = start("--layout", layout).connect()
    client.call("scene.set", spatial=spatial, acoustics={"air": False})
    rooms.add_room(client, SHOEBOX)
    response = impulse_response(client, SOURCE, LISTENER, 0.8)
    reflected = rooms.band(response[100:], 200, 5000)
    assert energy_db(reflected) == pytest.approx(SHOEBOX["cases"][0]["reflected_db"], abs=1.5)
    if layout in ("5.1", "7.1"):
        assert not response[:, 3].any()


@pytest.mark.parametrize("walls", ["brick", "concrete"])
@pytest.mark.sweep
def test_a_carpeted_room_loses_its_treble_first(client, walls):
    vertices, triangles = rooms.shell([0, 0, 0], [8, 3, 6])
    is_floor = (vertices[triangles][:, :, 1] == 0).all(axis=1)
    add_mesh(client, vertices, triangles, materials=[walls, "carpet"],
             triangle_materials=is_floor.astype(int))
    probe = client.call("acoustics.probe", source=SOURCE, listener=LISTENER)
    response = impulse_response(client, SOURCE, LISTENER, 3.5)[20:]
    bands = [rooms.octave(response, hz) for hz in rooms.OCTAVES]
    heard = [rooms.t30(band) for band in bands]
    assert heard == pytest.approx(probe["t30"], rel=0.2)
    assert heard[5] < 0.5 * heard[1]
    assert probe["t30"][5] < 0.5 * probe["t30"][1]
    assert [energy_db(band) for band in bands] == pytest.approx(probe["reflected_db"], abs=3)


def test_each_octave_decays_at_its_own_rate(client):
    add_mesh(client, *rooms.shell([0, 0, 0], [8, 3, 6]),
             material={"absorption": [0.3, 0.1, 0.1, 0.2, 0.3, 0.4], "scattering": 0.5})
    probe = client.call("acoustics.probe", source=SOURCE, listener=LISTENER)
    response = impulse_response(client, SOURCE, LISTENER, 1.5)[20:]
    heard = [rooms.t30(rooms.band(response, hz / 1.2, hz * 1.2)) for hz in rooms.OCTAVES]
    assert heard[1:] == pytest.approx(probe["t30"][1:], rel=0.2)
    assert heard[0] < 0.7 * heard[1]


def test_an_open_field_has_a_ground_reflection_and_no_reverb(client):
    client.call("scene.set", acoustics={"air": False})
    add_sheet(client, [-500, 0, -500], [500, 0, 500],
              material={"absorption": 0.2, "scattering": 0.2})
    source, listener = [0, 2, -3], [0, 2, 0]
    probe = client.call("acoustics.probe", source=source, listener=listener)
    assert [path["length"] for path in probe["paths"]] == pytest.approx([3, 5], abs=0.001)
    assert probe["paths"][1]["direction"] == pytest.approx([0, -0.8, -0.6], abs=0.001)
    assert probe["t30"] == [0] * 6
    response = impulse_response(client, source, listener, 0.5)
    assert list(np.flatnonzero(np.abs(response[:, 0]) > 1e-7)) == [0, frames(2)]
    assert energy_db(response[1:]) == pytest.approx(db(0.8 / 5), abs=1)


@pytest.mark.parametrize("half", [80, 1])
def test_a_far_wall_echoes(client, half):
    add_sheet(client, [-half, -half, -100], [half, half, -100], material=MIRROR)
    response = impulse_response(client, [0, 0, -1], [0, 0, 0], 0.7)
    assert 500 + np.argmax(np.abs(response[500:, 0])) == pytest.approx(frames(198), abs=1)


@pytest.mark.parametrize("source, listener", [([4, 1.5, 3], [4, 1.5, 3]), ([1, 1, 1], [2, 2, 2]),
                                              ([2, 1.5, 3], [6, 1.5, 3])])
def test_paths_through_corners_count_once(shoebox, source, listener):
    for order, count in enumerate([1, 7, 25, 63, 129]):
        shoebox.call("scene.set", acoustics={"order": order, "rays": 64})
        probe = shoebox.call("acoustics.probe", source=source, listener=listener)
        assert len(probe["paths"]) == count


def test_the_level_of_the_reverb_is_no_matter_of_luck(start):
    """Rooms that differ by a hair get other random rays."""
    levels = []
    for hair in np.arange(6) * 1e-4:
        client = start().connect()
        add_mesh(client, *rooms.shell([-4, -1, -3], [5 + hair, 2 + hair, 4]))
        levels.append(energy_db(impulse_response(client, [1.5, 0, -0.5], [0, 0, 0], 0.5)[4800:]))
    assert np.ptp(levels) < 0.4


def test_a_footstep_rings_in_the_room(shoebox):
    shoebox.call("listener.set", forward=[1, 0, 0])
    heard = [impulse_response(shoebox, position, LISTENER, 1.2, relative=relative)
             for position, relative in [([0.5, -LISTENER[1], -1], True),
                                        ([LISTENER[0] + 1, 0, LISTENER[2] + 0.5], False)]]
    assert heard[0][:4] == pytest.approx(heard[1][:4], abs=0.002)
    assert energy_db(heard[0][20:]) == pytest.approx(0, abs=2)
    assert rooms.t30(heard[0][20:]) == pytest.approx(0.61, rel=0.2)


def test_a_footstep_is_never_under_the_floor(shoebox):
    response = impulse_response(shoebox, [0, -1.8, 0], LISTENER, 0.7, relative=True)
    assert np.linalg.norm(response[0]) > 0.9 / 1.8
    assert energy_db(response[20:]) == pytest.approx(0, abs=2)


@pytest.mark.parametrize("properties, direct_db, reflected_db", [
    ({"volume": 0.5}, -6, -6), ({"bus": "music"}, -12, -12), ({"rolloff": 2}, -4.9, -4.9),
    ({"attenuation": "none"}, 12.4, 6)])
def test_gains_scale_the_whole_response(shoebox, properties, direct_db, reflected_db):
    shoebox.call("bus.set", name="music", volume=0.25)
    plain, scaled = (impulse_response(shoebox, SOURCE, LISTENER, 1, **given)
                     for given in ({}, properties))
    assert energy_db(scaled[:1]) - energy_db(plain[:1]) == pytest.approx(direct_db, abs=0.1)
    assert energy_db(scaled[1:]) - energy_db(plain[1:]) == pytest.approx(reflected_db, abs=0.5)


def test_two_half_cones_share_the_response(shoebox):
    """The half that faces the listener has more of the early reflections, but not of the tail."""
    half = {"inner": 180, "outer": 180, "outer_gain": 0}
    whole = impulse_response(shoebox, SOURCE, LISTENER, 1)
    toward, away = (impulse_response(shoebox, SOURCE, LISTENER, 1, cone=half, direction=[x, 0, 0])
                    for x in (1, -1))
    assert energy_db(toward[:1]) == pytest.approx(energy_db(whole[:1]), abs=0.1)
    assert energy_db(away[:1]) < energy_db(whole[:1]) - 60
    assert energy_db(np.vstack([toward[1:], away[1:]])) == pytest.approx(energy_db(whole[1:]),
                                                                         abs=0.4)
    for tail in toward[2400:], away[2400:]:
        assert energy_db(tail) - energy_db(whole[2400:]) == pytest.approx(-3, abs=0.4)


@pytest.mark.parametrize("loop", [False, True])
def test_a_cone_that_is_silent_toward_the_listener_is_heard_in_the_room(shoebox, loop):
    shoebox.call("listener.set", position=LISTENER)
    sound, levels = shoebox.load(noise(1)), []
    for outer_gain in (0, 0.001):
        voice = shoebox.play(sound, position=SOURCE, direction=[-1, 0, 0], loop=loop, **PHYSICAL,
                             cone={"inner": 180, "outer": 180, "outer_gain": outer_gain})
        levels.append(energy_db(shoebox.render(0.9 * RATE)))
        shoebox.call("voice.stop", handle=voice)
        shoebox.skip(2 * RATE)
    assert levels[0] > 20 and levels[0] == pytest.approx(levels[1], abs=0.3)


@pytest.mark.parametrize("model, use_geometry, heard", [
    ("full", True, True), ("full", False, False), ("walls", True, False), ("off", True, False)])
def test_such_a_cone_takes_a_slot_only_if_the_room_reflects_it(shoebox, model, use_geometry, heard):
    shoebox.call("listener.set", position=LISTENER)
    shoebox.call("scene.set", max_voices=1, acoustics={"model": model})
    sound = shoebox.load(noise(1))
    shoebox.play(sound, volume=0.001, tag="faint")
    shoebox.play(sound, position=SOURCE, direction=[-1, 0, 0], use_geometry=use_geometry,
                 cone={"inner": 180, "outer": 180, "outer_gain": 0}, tag="cone", **PHYSICAL)
    assert (energy_db(shoebox.render(0.9 * RATE)) > 20) == heard
    end = shoebox.wait_event("voice.ended")
    assert (end["tag"], end["reason"]) == (("faint", "stolen") if heard else ("cone", "refused"))


@pytest.mark.parametrize("scattering", [0.05, 0.5])
def test_a_crowd_takes_taps_but_no_loudness(daemon, scattering):
    heard = []
    for crowd in (0, 300):
        client = daemon.connect()
        rooms.add_room(client, {**SHOEBOX, "absorption": 0.5, "scattering": scattering})
        silence = client.load(np.zeros(20000))
        for _ in range(crowd):
            client.notify("voice.play", sound=silence, position=[3, 1, 3], volume=16)
        heard.append(impulse_response(client, SOURCE, LISTENER, 0.5)[20:])
    first = np.argmax(np.abs(heard[0]).max(axis=1))
    assert np.abs(heard[1][first]).max() < 0.5 * np.abs(heard[0][first]).max()
    assert energy_db(rooms.band(heard[1], 200, 5000)) == pytest.approx(
        energy_db(rooms.band(heard[0], 200, 5000)), abs=1.2)


def test_streams_and_feeds_ring_too(shoebox, tmp_path):
    samples = noise(0.05)
    loaded = shoebox.load(samples)
    shoebox.call("sound.save", handle=loaded, path=str(tmp_path / "burst.wav"))
    stream = shoebox.call("sound.load", path=str(tmp_path / "burst.wav"), stream=True)["handle"]
    feed = shoebox.call("feed.open", rate=RATE, channels=1)["handle"]
    shoebox.call("feed.write", handle=feed, pcm=samples.tobytes())
    shoebox.call("listener.set", position=LISTENER)
    tails = []
    for sound in (loaded, stream, feed):
        shoebox.play(sound, position=SOURCE)
        tails.append(energy_db(shoebox.render(RATE)[RATE // 10:]))
    assert tails == pytest.approx([tails[0]] * 3, abs=1) and tails[0] > 0


def test_the_same_calls_give_the_same_bytes(start):
    def perform():
        client = start().connect()
        rooms.add_room(client, rooms.reference("pillar_hall"))
        door = rooms.add_box(client, [3, 0, 3], [4, 2, 3.1])
        client.call("listener.set", position=[16, 1.8, 13])
        sound, voices, heard = client.load(noise(0.3)), [], []
        for step in range(12):
            voices.append(client.play(sound, position=[2, 1, 1 + step], loop=step % 2 == 0))
            client.notify("transforms", data=record(voices[0], [2 + step / 9, 1, 1]))
            client.notify("geometry.set", handle=door, transform=rooms.translation(x=step // 5))
            heard.append(client.render(3000))
        return np.concatenate(heard)
    first = perform()
    assert first.any() and first.tobytes() == perform().tobytes()


@pytest.mark.parametrize("block", [32, 256, 2048])
def test_no_change_makes_a_click(start, block):
    client = start("--block", block).connect()
    client.call("listener.set", position=LISTENER)
    voice = client.play(client.load(sine(100)), position=SOURCE, loop=True, **PHYSICAL)
    heard = [client.render(0.1 * RATE + 120)]
    rooms.add_room(client, SHOEBOX)
    rooms.add_box(client, [3.5, 0, 1], [3.7, 3, 4.5])
    acoustics = [{"model": "walls"}, {"model": "full"}, {"travel_time": True}, {"model": "off"},
                 {"model": "full", "order": 1}, {"travel_time": False, "order": 4}]
    properties = [{"use_geometry": False}, {"use_geometry": True}, {"position": [7, 2, 5]},
                  {"muted": True}, {"muted": False}, {"paused": True}, {"paused": False},
                  {"position": [1, 1, 1]}, {"bus": "music"}]
    for method, params in [("sync", {}), *(("scene.set", {"acoustics": a}) for a in acoustics),
                           *(("voice.set", {"handle": voice, **p}) for p in properties),
                           ("listener.set", {"forward": [1, 0, 0]}),
                           ("listener.set", {"position": [1, 2, 5]}),
                           ("scene.set", {"spatial": "head"}), ("voice.stop", {"handle": voice})]:
        client.call(method, **params)
        heard.append(client.render(0.25 * RATE + 120))
        around = np.concatenate(heard[-2:])
        assert largest_step(around) < 0.04 * max(np.abs(around).max(), 0.1), (method, params)
    assert rms(heard[-1][-2000:]).all()


@pytest.mark.parametrize("change", ["the walls go", "the source leaves"])
def test_nothing_is_left_of_a_room(client, change):
    room = rooms.add_room(client, SHOEBOX)
    add_sheet(client, [-99, -1, -99], [99, -1, 99], material=rooms.DEAD)
    client.call("listener.set", position=LISTENER)
    voice = client.play(client.load(noise()), position=[0.5, 1, 3], loop=True, **PHYSICAL)
    client.skip(0.3 * RATE)
    if change == "the walls go":
        client.call("geometry.free", handle=room)
    else:
        client.call("voice.set", handle=voice, position=[-0.5, 1, 3])
    client.skip(0.4 * RATE)
    stages = client.call("voice.explain", handle=voice)["stages"]
    assert sum(stage["db"] for stage in stages if stage["name"] == "reflections") < 0.01


def test_a_click_rings_in_real_time(start):
    """It is over before its first result comes. A busy machine may make that too late, so it is
    played until the reverb is heard."""
    client = start(clock="null").connect()
    rooms.add_room(client, SHOEBOX)
    rooms.add_box(client, [3.5, 0, 0], [3.7, 3, 5], material={"absorption": 0.2})
    client.call("listener.set", position=LISTENER)
    click = client.load([1.0])

    def is_heard():
        client.play(click, position=SOURCE)
        client.wait_event("voice.ended")
        return client.call("stats")["peak"] > 1e-4
    eventually(is_heard)


def test_no_result_grows_old(shoebox):
    shoebox.play(shoebox.load(noise()), position=SOURCE, loop=True)
    shoebox.skip(RATE)
    assert 0.09 < shoebox.call("stats")["acoustics_age"] < 0.12

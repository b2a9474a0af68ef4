"""geometry.* and acoustics.probe: their errors, their limits and their lifetimes."""
import numpy as np
import pytest

from support import rooms
from support.audio import RATE, noise
from support.client import eventually

CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
TRIANGLE = {"vertices": CORNERS, "triangles": [[0, 1, 2]]}
NAN = float("nan")


def packed(values, kind):
    return np.array(values, kind).tobytes()


def walls(client):
    return client.call("acoustics.probe", source=[0.2, 0.2, -1], listener=[0.2, 0.2, 1])["walls"]


@pytest.mark.parametrize("change, words", [
    ({"triangles": [[0, 1, 3]]}, ["triangles[0]", "index 3", "3 vertices"]),
    ({"triangles": packed([0, 1, 2, 0, 1, 2**32 - 1], "<u4")}, ["triangles[1]", "4294967295"]),
    ({"triangles": [[0, 1, -1]]}, ["triangles"]),
    ({"triangles": [[0, 1, 1.5]]}, ["triangles[0]", "1.5"]),
    ({"triangles": b"12345"}, ["triangles", "12 bytes"]),
    ({"vertices": [[0, 0, 0], [1, NAN, 0], [0, 1, 0]]}, ["vertices"]),
    ({"vertices": packed([0, 0, 0, 1, NAN, 0, 0, 1, 0], "<f4")}, ["vertices[1]", "nan"]),
    ({"vertices": packed([0, 0, 0, 1, 0, 0, 0, 1e30, 0], "<f4")}, ["vertices[2]"]),
    ({"vertices": None}, ["vertices"]),
    ({"box": {"size": [1, 1, 1]}}, ["box", "not both"]),
    ({"material": "cheese"}, ["cheese", "concrete"]),
    ({"material": {"absorption": 2}}, ["absorption"]),
    ({"material": {"absorption": [0.1, 0.2]}}, ["absorption"]),
    ({"materials": ["wood"]}, ["triangle_materials"]),
    ({"materials": ["wood"], "triangle_materials": [1]}, ["triangle_materials[0]"]),
    ({"materials": ["wood"], "triangle_materials": [0, 0]}, ["2 items", "1 triangles"]),
    ({"transform": [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}, ["column-major"]),
    ({"transform": [0] * 15 + [1]}, ["transform", "flatten"]),
])
def test_a_bad_mesh_is_refused_with_its_cause(client, change, words):
    error = client.refusal("geometry.add", **{**TRIANGLE, **change})
    assert error.code == "invalid" and all(word in error.message for word in words), error
    assert walls(client) == 0


def test_limits(start):
    client = start(config={"limits": {"triangles": 30, "meshes": 3}}).connect()
    boxes = [rooms.add_box(client, [0, 0, 0], [1, 1, 0.1]) for _ in range(2)]
    error = client.refusal("geometry.add", box={"size": [1, 1, 1]})
    assert error.code == "limit" and "(triangles)" in error.message
    client.call("geometry.add", **TRIANGLE)
    error = client.refusal("geometry.add", **TRIANGLE)
    assert error.code == "limit" and "(meshes)" in error.message
    client.call("geometry.free", handle=boxes[0])
    client.call("geometry.add", box={"size": [1, 1, 1]})


def test_a_voice_with_no_memory_for_its_room_still_hears_walls(start):
    client = start(config={"limits": {"acoustics_bytes": 0}}).connect()
    client.call("geometry.add", box={"center": [0, 0, -2], "size": [9, 9, 1]})
    voice = client.play(client.load(noise()), position=[0, 0, -4])
    assert client.render(1024).any()
    stages = client.call("voice.explain", handle=voice)["stages"]
    assert {"name": "walls", "db": pytest.approx(-10)} in stages


def test_a_mesh_moves_and_ends(daemon):
    owner, other = daemon.connect(scene="level"), daemon.connect(scene="level")
    mesh = owner.call("geometry.add", **TRIANGLE)["handle"]
    assert walls(other) == 1
    owner.call("geometry.set", handle=mesh, transform=rooms.translation(x=5))
    assert walls(other) == 0
    mirrored = [-3, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1]
    owner.call("geometry.set", handle=mesh, transform=mirrored)
    assert walls(other) == 1
    assert other.call("geometry.get", handle=mesh) == {
        "handle": mesh, "transform": mirrored, "enabled": True, "solid": False, "triangles": 1}
    assert daemon.connect().refusal("geometry.free", handle=mesh).code == "denied"
    owner.close()
    eventually(lambda: walls(other) == 0)
    assert other.refusal("geometry.set", handle=mesh, enabled=False).code == "stale_handle"


def test_every_built_in_material_is_its_values(client):
    materials = client.call("geometry.materials")["materials"]
    assert {"concrete", "wood", "glass", "carpet"} < {m["name"] for m in materials}
    assert len(materials) >= 12
    client.call("scene.set", acoustics={"rays": 64})
    for material in materials:
        mesh = client.call("geometry.add", **TRIANGLE, material=material["name"])["handle"]
        probe = client.call("acoustics.probe", source=[0.2, 0.2, -1], listener=[0.2, 0.2, 1])
        assert [-db for db in probe["transmission_db"]] == material["transmission_loss"]
        client.call("geometry.free", handle=mesh)


def terrain(triangles):
    side = int(np.sqrt(triangles / 2)) + 2
    x, z = np.indices((side, side)).reshape(2, -1)
    vertices = np.stack([x, np.random.default_rng(1).uniform(-2, -1, len(x)), z], axis=1)
    corner = np.flatnonzero((x < side - 1) & (z < side - 1))
    halves = [(corner, corner + 1, corner + side), (corner + 1, corner + side + 1, corner + side)]
    return vertices, np.concatenate([np.stack(half, axis=1) for half in halves])


@pytest.mark.unsanitized
def test_half_a_million_triangles_hold_nobody_up(start):
    """While the mesh is built, another client is answered and the mixer's time goes on."""
    daemon = start(clock="null")
    loader, other = daemon.connect(scene="level"), daemon.connect()
    other.play(other.load(noise()), loop=True)
    vertices, triangles = terrain(500_000)
    assert len(triangles) >= 500_000
    request = loader.send("geometry.add", vertices=packed(vertices, "<f4"),
                          triangles=packed(triangles, "<u4"))
    began = loader.call("stats")["time"]
    eventually(lambda: other.call("sync")["time"] > began + RATE // 50)
    loader.call("stats")
    assert request not in loader.responses
    loader.wait(request)
    assert loader.call("acoustics.probe", source=[9, -5, 9], listener=[9, 5, 9])["walls"] == 1


@pytest.mark.unsanitized
@pytest.mark.parametrize("meshes", [1, 40])
def test_a_dense_tangle_is_sampled_and_still_blocks_the_way(client, meshes):
    for vertices in np.random.default_rng(1).uniform(-10, 10, (meshes, 120_000 // meshes, 3)):
        rooms.add_mesh(client, vertices, np.arange(len(vertices)))
    voice = client.play(client.load(noise(0.1)), position=[6, 0.2, 0.1], loop=True)
    assert np.abs(client.render(4800)).max() < 1e-4
    stages = client.call("voice.explain", handle=voice)["stages"]
    assert "walls" in [stage["name"] for stage in stages]


@pytest.mark.parametrize("clock", ["manual", "null"])
def test_a_client_may_leave_at_any_point(start, clock):
    daemon = start(clock=clock)
    vertices, triangles = terrain(6000)
    for calls in range(1, 7):
        client = daemon.connect()
        sound = client.load(noise(0.01))
        for method, params in [
                ("geometry.add", {"vertices": vertices, "triangles": triangles}),
                ("voice.play", {"sound": sound, "position": [3, 0, 3], "loop": True}),
                ("acoustics.probe", {"source": [3, 0, 3]}),
                ("acoustics.probe", {"source": [1, 0, 1]}),
                ("render", {"frames": 512}), ("sync", {})][:calls]:
            client.send(method, **params)
        client.call("stats")
        client.close()
    assert walls(daemon.connect()) == 0


@pytest.mark.parametrize("seed", range(4))
def test_random_levels_give_finite_sound(client, seed):
    random = np.random.default_rng(seed)

    def places(*shape):
        return random.integers(-3, 4, (*shape, 3)) * random.choice([1e-6, 1, 1, 1, 1, 1e8])

    sound, meshes = client.load(noise(0.02)), []
    for _ in range(12):
        material = {"absorption": random.choice([0, 0.3, 1], 6), "scattering": random.integers(2)}
        triangles = random.integers(0, 8, (random.integers(20), 3))
        meshes.append(rooms.add_mesh(client, places(8), triangles, material=material,
                                     solid=bool(random.integers(2))))
        client.call("scene.set", meters_per_unit=random.choice([1e-6, 1, 1, 1, 1e6]),
                    speed_of_sound=random.choice([0.001, 343, 343, 1e6]),
                    acoustics={"rays": 64, "order": random.integers(4),
                               "travel_time": bool(random.integers(2))})
        client.call("listener.set", position=places())
        client.play(sound, position=places(), loop=True, attenuation="none")
        if len(meshes) > 3:
            client.call("geometry.free", handle=meshes.pop(random.integers(3)))
        assert np.abs(client.render(5000)).max() < 1e4
        probe = client.call("acoustics.probe", source=places())
        assert np.isfinite([*probe["t30"], *probe["reflected_db"]]).all()

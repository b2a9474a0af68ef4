"""A level has exactly the surfaces of its OBJ or glTF file, or is refused with the cause."""
import base64
import json
import struct

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial.transform import Rotation

SQUARE = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\n"
PANEL = np.array([[-1, 0, 0], [1, 0, 0], [1, 3, 0], [-1, 3, 0]], "<f4")
CORNERS = np.array([0, 1, 2, 0, 2, 3], "<u2")
COMPONENTS = {"|i1": 5120, "|u1": 5121, "<i2": 5122, "<u2": 5123, "<u4": 5125, "<f4": 5126}


@pytest.fixture
def walls(sandbox, daemon):
    """Adds a level, and counts the walls on a line along z through each (x, y)."""
    sandbox.use(daemon)
    client = daemon.connect(scene="default")
    client.call("scene.set", acoustics={"rays": 64, "order": 0})

    def count(name, content, places, turn=Rotation.identity(), key="walls"):
        (sandbox.folder / name).write_bytes(content if isinstance(content, bytes)
                                            else content.encode())
        handle = int(sandbox.run("room", name).splitlines()[0])
        found = [client.call("acoustics.probe", source=turn.apply([x, y, -2]).tolist(),
                             listener=turn.apply([x, y, 2]).tolist())[key] for x, y in places]
        client.call("geometry.free", handle=handle)
        return found
    return count


def test_obj_as_it_is_written(walls):
    for text in [SQUARE + "\tf 1 2 3\n \u00a0f 1 3 4", SQUARE + "f 1 2 3 4#north",
                 SQUARE + "f -4/1 -3//2 -2/1/1 -1\nv 9 9 9\n", SQUARE + "f 1 2 \\ \r\n 3 \\\r\n4",
                 "f 1 2 3 4\n# C:\\levels\\\n" + SQUARE, SQUARE.replace("4", "4,0") + "fo 1 2 3 4",
                 SQUARE.replace("\n", " 1 0.5 0\r") + "v nan 0 0\rl 1 2\rf 1 1 2 3 4 1\r\x1a",
                 (SQUARE + "f 1 2 3 4").encode("utf-16")]:
        assert walls("a.obj", text, [(3, 1), (1, 3), (5, 1)]) == [1, 1, 0], text


def skyline(random):
    """A wall with doorways, and with a spare corner at every whole step."""
    heights = random.integers(0, 4, 6)
    floor = [(x + step, y) for x, y in enumerate(heights) for step in (0, 1)]
    return [*floor, *((x, 5) for x in range(6, -1, -1))]


def star(random):
    angles = (np.arange(20) + random.uniform(0, 0.9, 20)) * np.pi / 10
    return 3 + np.c_[np.cos(angles), np.sin(angles)] * random.uniform(0.5, 3, (20, 1))


def window(random):
    return [(0, 0), (6, 0), (6, 5), (0, 5), (0, 0), (2, 2), (2, 4), (4, 4), (4, 2), (2, 2)]


@pytest.mark.parametrize("shape", [skyline, star, window])
def test_a_polygon_covers_its_inside_once(walls, shape):
    random = np.random.default_rng(1)
    for _ in range(4):
        outline = np.array(shape(random), float)[::random.choice([-1, 1])]
        outline = np.roll(outline, random.integers(len(outline)), axis=0)
        turn = Rotation.from_rotvec(random.normal(size=3))
        points = turn.apply(np.c_[outline, np.zeros(len(outline))])
        text = "".join("v {:.6f} {:.6f} {:.6f}\n".format(*point) for point in points)
        text += "f " + " ".join(str(n + 1) for n in range(len(points)))
        places = random.uniform(0, 6, (20, 2))
        assert walls("a.obj", text, places, turn) == list(Path(outline).contains_points(places))


def test_a_material_is_named_by_whole_words(walls):
    def loss(name):
        return walls("a.obj", f"{SQUARE}usemtl {name}\nf 1 2 3 4", [(3, 1)], key="transmission_db")
    assert loss("glass") != loss("concrete") != loss("wood")
    for name, meant in [("Fiberglass", "concrete"), ("Woodland", "concrete"), ("oldWOOD2", "wood"),
                        ("PBRGlassPane", "glass"), ("Material #25 woods", "wood"),
                        ("wood # was glass", "wood"), ("Acoustic-Tiles", "acoustic_tile")]:
        assert loss(name) == loss(meant), name


def gltf(*arrays, node={}, primitive={"indices": 1}, required=(), **more):
    """One node, whose positions are the first array. Each array is an accessor."""
    blob, views, accessors = b"", [], []
    for index, array in enumerate(arrays or (PANEL, CORNERS)):
        views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": array.nbytes})
        accessors.append({"bufferView": index, "count": len(array),
                          "componentType": COMPONENTS[array.dtype.str],
                          "normalized": array.dtype.kind == "i",
                          "type": f"VEC{array.shape[1]}" if array.ndim == 2 else "SCALAR"})
        blob += array.tobytes() + bytes(-array.nbytes % 4)
    uri = "data:application/octet-stream;base64," + base64.b64encode(blob).decode()
    return {"asset": {"version": "2.0"}, "extensionsUsed": required, "extensionsRequired": required,
            "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, **node}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **primitive}]}],
            "accessors": accessors, "bufferViews": views,
            "buffers": [{"byteLength": len(blob), "uri": uri}], **more}


def with_accessor(level, **keys):
    level["accessors"][0].update(keys)
    return level


MOVE = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]
AT_TEN = PANEL + np.float32([10, 0, 0])
PANELS_AT_TEN = {
    "nested": gltf(nodes=[{"children": [1], "rotation": [0, 1, 0, 0], "translation": [30, 0, 0]},
                          {"children": [2], "scale": [2, 1, 1]},
                          {"mesh": 0, "matrix": [0.5, *MOVE[1:]]}, {"mesh": 0}]),
    "second scene": gltf(scene=1, scenes=[{"nodes": [0]}, {"nodes": [1]}],
                         nodes=[{"mesh": 0}, {"mesh": 0, "matrix": MOVE}]),
    "strip": gltf(AT_TEN[[0, 1, 3, 2]], primitive={"mode": 5}),
    "fan": gltf(AT_TEN, np.uint8([0, 1, 2, 3]), primitive={"mode": 6, "indices": 1}),
    "quantized": gltf(np.int8(PANEL * 40), CORNERS, required=["KHR_mesh_quantization"],
                      node={"scale": [127 / 40] * 3, "translation": [10, 0, 0]}),
    "sparse": with_accessor(gltf(PANEL, CORNERS, np.uint8([3, 2, 1, 0]), AT_TEN[::-1]), sparse={
        "count": 4, "indices": {"bufferView": 2, "componentType": 5121},
        "values": {"bufferView": 3}}),
    "morphed": gltf(PANEL, CORNERS, 2 * (AT_TEN - PANEL), node={"weights": [0.5]},
                    primitive={"indices": 1, "targets": [{"POSITION": 2}]}),
    "instanced": gltf(PANEL, CORNERS, np.float32([[50, 0, 0], [8, 3, 0]]),
                      np.int16([[0, 0, 0, 32767], [0, 0, 32767, 0]]), node={
                          "translation": [2, 0, 0], "extensions": {"EXT_mesh_gpu_instancing": {
                              "attributes": {"TRANSLATION": 2, "ROTATION": 3}}}}),
    "hidden": gltf(required=["KHR_node_visibility", "KHR_texture_basisu"],
                   scenes=[{"nodes": [0, 1]}], extras=[10**30, "\0"],
                   nodes=[{"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}},
                          {"mesh": 0, "matrix": MOVE}]),
}
AROUND_TEN = {(0.2, 1): 0, (9.3, 2.5): 1, (10.7, 0.5): 1, (11.3, 1): 0, (10, 3.2): 0}


def test_gltf_puts_a_surface_where_the_file_says(walls):
    for name, level in PANELS_AT_TEN.items():
        assert walls("a.gltf", json.dumps(level), AROUND_TEN) == list(AROUND_TEN.values()), name


def test_gltf_finds_its_buffer(sandbox, walls):
    level = gltf(AT_TEN, CORNERS)
    blob = base64.b64decode(level["buffers"][0].pop("uri").partition(",")[2])
    text = json.dumps(level).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN")
    whole = struct.pack("<4sII", b"glTF", 2, 12 + len(body + blob)) + body + blob
    assert walls("a.glb", whole, AROUND_TEN) == list(AROUND_TEN.values())
    (sandbox.folder / "cut.glb").write_bytes(whole[:-9])
    assert "cut short" in sandbox.run("room", "cut.glb", status=1)
    (sandbox.folder / "maps").mkdir()
    (sandbox.folder / "maps/my level.bin").write_bytes(blob)
    level["buffers"][0]["uri"] = "my%20level.bin"
    assert walls("maps/a.gltf", json.dumps(level), AROUND_TEN) == list(AROUND_TEN.values())


def test_a_level_that_cannot_be_read_rightly_is_refused(sandbox):
    for content, cause in [
            (SQUARE + "f 1 2 5", "line 5: there is no vertex 5"),
            (SQUARE + "f 1 \\\n2 3\nf -5 1 2", "line 7: there is no vertex -5"),
            (SQUARE + "f 0 1 2", "no vertex 0"), (SQUARE + "f 1,2,3", "line 5"),
            ("v 1 2\n" + SQUARE + "f 1 2 3", "line 1: a vertex needs three"),
            ("v1 2 3\n" + SQUARE + "f 1 2 3", "line 1"), ("v 1 2 3m\n", "not a number"),
            (SQUARE + "f 1 2 3\nsurf 0 1 0 1 1 2 3 4", "line 6"),
            (gltf(required=["EXT_meshopt_compression"]), "EXT_meshopt_compression"),
            (gltf(required=["ACME_displacement"]), "ACME_displacement"),
            (gltf(node={"children": [0]}), "circle"), (gltf(node={"mesh": 1}), "meshes[1]"),
            (gltf(node={"scale": [1, 1]}), "scale"), (gltf(PANEL, CORNERS + 1), "index 4"),
            (with_accessor(gltf(), count=5), "accessors[0]: it runs past"),
            (with_accessor(gltf(), byteOffset=-4), "accessors[0]: it runs past"),
            (gltf(buffers=[{"uri": "gone.bin"}]), "gone.bin: No such file")]:
        name, text = ("a.obj", content) if isinstance(content, str) else ("a.gltf",
                                                                          json.dumps(content))
        (sandbox.folder / name).write_text(text)
        assert cause in sandbox.run("room", name, status=1)

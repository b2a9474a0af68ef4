"""pinnactl room, probe and demo rooms."""
import base64
import json
from xml.etree import ElementTree

import numpy as np
import pytest

from support import buildings, rooms
from support.audio import RATE
from support.programs import read_wav

HALL = rooms.ROOMS / "pillar_hall.json"
SHOEBOX = rooms.reference("shoebox")
FLOOR = [8, 9]  # the shoebox's triangles


def places(case):
    return [f"{end}={','.join(map(str, case[end]))}" for end in ("source", "listener")]


def probe(sandbox, path, *words):
    result = sandbox.run("--json", "probe", path, *places(SHOEBOX["cases"][0]), "rays=64", *words)
    return json.loads(result)


def as_obj(scale=1):
    lines = [f"v {x * scale} {y * scale} {z * scale}" for x, y, z in SHOEBOX["vertices"]]
    for index, triangle in enumerate(SHOEBOX["triangles"]):
        lines += ["usemtl Red_Carpet.001" if index in FLOOR else "usemtl old wood",
                  "f {} {} {}".format(*np.add(triangle, 1))]
    return "\n".join([*lines, "mtllib missing.mtl", ""])


def as_gltf():
    """Its vertices are stored 5 m up, and its node moves them back."""
    vertices = (np.array(SHOEBOX["vertices"]) + [0, 5, 0]).astype("<f4")
    triangles = np.array(SHOEBOX["triangles"], "<u4")
    parts = [vertices, np.delete(triangles, FLOOR, axis=0), triangles[FLOOR]]
    data = base64.b64encode(b"".join(part.tobytes() for part in parts)).decode()
    starts = np.cumsum([0] + [part.nbytes for part in parts]).tolist()
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [0, -5, 0]}],
        "materials": [{"name": "WOOD"}, {"name": "carpet"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1 + i, "material": i}
                                   for i in range(2)]}],
        "buffers": [{"byteLength": starts[-1],
                     "uri": f"data:application/octet-stream;base64,{data}"}],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": part.nbytes}
                        for start, part in zip(starts, parts)],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3",
                       "min": [0, 5, 0], "max": [8, 8, 6]},
                      *({"bufferView": i, "componentType": 5125, "count": parts[i].size,
                         "type": "SCALAR"} for i in (1, 2))]})


@pytest.mark.parametrize("name, content, words", [
    ("room.obj", as_obj().encode(), []),
    ("a room.OBJ", as_obj(100).replace("\n", "\r\n").encode("utf-8-sig"), ["--scale", "0.01"]),
    ("room.gltf", as_gltf().encode(), [])], ids=["obj", "saved on Windows", "gltf"])
def test_a_model_is_the_same_room(sandbox, name, content, words):
    (sandbox.folder / name).write_bytes(content)
    (sandbox.folder / "room.json").write_text(json.dumps({
        "version": 1, "vertices": SHOEBOX["vertices"], "triangles": SHOEBOX["triangles"],
        "materials": ["wood", "carpet"],
        "triangle_materials": [int(i in FLOOR) for i in range(12)]}))
    found, expected = probe(sandbox, name, *words), probe(sandbox, "room.json")
    assert len(found["paths"]) == 63
    assert found["t30"] == pytest.approx(expected["t30"], rel=0.1)
    assert found["reflected_db"] == pytest.approx(expected["reflected_db"], abs=0.5)


def test_probe_prints_plots_and_saves(sandbox):
    case = rooms.reference("pillar_hall")["cases"][1]
    text = sandbox.run("probe", HALL, *places(case), "air=false", "--plot", "plan.svg",
                       "--ir", "ir.wav")
    assert "blocked by 2 walls" in text and "paths: 22" in text and "length 16.447" in text
    drawn = list(ElementTree.parse(sandbox.folder / "plan.svg").getroot())
    assert sum(part.get("d", "").startswith("M92") for part in drawn) == 22 + 1
    response = read_wav(sandbox.folder / "ir.wav").astype("f8")
    assert rooms.t30(response) == pytest.approx(case["t30"], rel=0.2)
    assert rooms.energy_db(response) == pytest.approx(case["reflected_db"], abs=3)


def test_probe_lists_and_draws_the_spaces_on_the_way(sandbox):
    (sandbox.folder / "house.json").write_text(buildings.house_file())
    text = sandbox.run("probe", "house.json", "source=19,1.5,1", "listener=3,1.6,3", "rays=64",
                       "order=0", "--plot", "plan.svg")
    assert "spaces, from the source on: 3" in text and text.count("2.0 square metres") == 2
    drawn = [part.get("class") for part in ElementTree.parse(sandbox.folder / "plan.svg").getroot()]
    assert (drawn.count("space"), drawn.count("opening")) == (3, 2)


def test_room_leaves_the_level_in_the_scene(sandbox, daemon):
    sandbox.use(daemon)
    handle = int(sandbox.run("room", HALL))
    client = daemon.connect(scene="default")
    assert client.call("geometry.get", handle=handle)["triangles"] == 32


@pytest.mark.parametrize("name, content, cause", [
    ("new.json", {**SHOEBOX, "version": 2}, "version must be 1"),
    ("quoted.json", {**SHOEBOX, "version": "1"}, "no quotes"),
    ("index.json", {**SHOEBOX, "triangles": [[0, 1, 8]]}, "triangles[0] has the index 8"),
    ("range.json", {**SHOEBOX, "absorption": 20}, "absorption"),
    ("bare.json", {"version": 1}, "vertices and triangles"),
    ("empty.obj", "", "empty"), ("points.obj", "v 0 0 0\nv 1 1 1\nv 2 0 1\np 1\n", "points.obj"),
    ("level.fbx", "Kaydara", ".gltf"), ("missing.obj", None, "No such file")])
def test_a_bad_level_is_named(sandbox, name, content, cause):
    if content is not None:
        text = content if isinstance(content, str) else json.dumps(content)
        (sandbox.folder / name).write_text(text)
    message = sandbox.run("room", name, status=1)
    assert name in message and cause in message


def test_the_walk_ends_in_a_hall(sandbox):
    said = sandbox.run("demo", "rooms", "--out", "walk.wav", "--seconds", "11")
    assert "small carpeted room" in said and "into the hall" in said
    heard = read_wav(sandbox.folder / "walk.wav").astype("f8")
    shut, opened, inside = (rooms.energy_db(heard[start * RATE:(start + 1) * RATE])
                            for start in (0, 6, 10))
    assert shut + 10 < opened < inside - 6

"""What is beneath a PinnaGeometry is heard."""
import shutil

import numpy as np
import pytest

from support.audio import db, rms
from support.daemon import ROOT

BEHIND_A_WALL = """
        var level = add("PinnaGeometry")
        add("PinnaPlayer3D", {"stream": load("res://sounds/noise.wav"), "autoplay": true,
                              "position": Vector3(0, 0, -6), "unit_size": 1})
        var size = Vector3(40, 40, 0.3)
        var at = {"position": Vector3(0, 0, -3)}
"""
WALLS = {
    "mesh": 'add("MeshInstance3D", at, level).mesh = make("BoxMesh", {"size": size})',
    "csg": 'add("CSGBox3D", at, level).size = size',
    "box shape": 'add("CollisionShape3D", {"shape": make("BoxShape3D", {"size": size})},'
                 ' add("StaticBody3D", at, level))',
    "convex shape": 'add("CollisionShape3D", {"shape": make("BoxMesh", {"size": size})'
                    '.create_convex_shape()}, add("StaticBody3D", at, level))',
    "concave shape": 'add("CollisionShape3D", {"shape": make("BoxMesh", {"size": size})'
                     '.create_trimesh_shape()}, add("StaticBody3D", at, level))',
    "grid map": """var library = MeshLibrary.new()
        library.create_item(0)
        library.set_item_mesh(0, make("BoxMesh", {"size": Vector3(2, 2, 0.3)}))
        var grid = make("GridMap", {"mesh_library": library, "position": Vector3(1, 1, 0)})
        for i in 400: grid.set_cell_item(Vector3i(i % 20 - 10, i / 20 - 10, -2), 0)
        level.add_child(grid)""",
}


def change(run, before, after):
    return db((rms(run.at(*after).ravel()) + 1e-9) / rms(run.at(*before).ravel()))


@pytest.mark.parametrize("kind", WALLS)
def test_a_wall_that_is_added_takes_off_15_db_until_it_is_freed(game, kind):
    run = game.run(BEHIND_A_WALL + f"""
        await listen(0.4)
        {WALLS[kind]}
        await until(level.is_sent)
        await listen(0.8)
        level.get_child(0).queue_free()
        await listen(0.8)
    """)
    assert change(run, (0.2, 0.4), (1.0, 1.2)) < -15
    assert change(run, (0.2, 0.4), (1.8, 2.0)) == pytest.approx(0, abs=1)


def test_a_wall_has_its_material_and_counts_once(game):
    run = game.run(BEHIND_A_WALL + """
        var probe = func():
            await frames(3)
            await until(level.is_sent)
            var found = Pinna.request("acoustics.probe", {"source": Vector3(1, 2, -6)})
            return [found.walls, -found.transmission_db[3]]
        var body = make("StaticBody3D", at)
        var mesh = add("MeshInstance3D", {"mesh": make("BoxMesh", {"size": size})}, body)
        add("CollisionShape3D", {"shape": make("BoxShape3D", {"size": size})}, body)
        add("CSGBox3D", {"size": size},
            add("CharacterBody3D", {"position": Vector3.FORWARD}, level))
        level.add_child(body)
        notes.walls = [await probe.call()]
        level.material = "glass"
        notes.walls.append(await probe.call())
        body.set_meta("pinna_material", "wood")
        level.refresh()
        notes.walls.append(await probe.call())
        mesh.mesh.size = Vector3.ONE * 0.1
        notes.walls.append(await probe.call())
        mesh.mesh.size = size
        mesh.hide()
        notes.walls.append(await probe.call())
    """)
    assert np.array(run.walls) == pytest.approx(
        np.array([[1, 55], [1, 29], [1, 26], [0, 0], [0, 0]]), abs=0.5)


def test_refreshing_without_end_piles_nothing_up_and_keeps_the_wall(game):
    run = game.run(BEHIND_A_WALL + f"""
        var pages = func():
            return int(FileAccess.open("/proc/self/statm", FileAccess.READ).get_csv_line(" ")[1])
        await listen(0.4)
        {WALLS["mesh"]}
        await until(level.is_sent)
        var before = pages.call()
        for i in 500000: level.refresh()
        notes.growth = (pages.call() - before) * 4096
        for i in 40:
            level.refresh()
            await listen(0.02)
        await until(level.is_sent)
        notes.walls = Pinna.request("acoustics.probe", {{"source": Vector3(1, 2, -6)}}).walls
    """)
    assert run.growth < 4e6 and run.walls == 1
    assert change(run, (0.2, 0.4), (0.8, 1.2)) < -15


@pytest.mark.parametrize("shape", ["BoxShape3D", "SphereShape3D"])
def test_a_rigid_body_is_heard_once_when_it_lands(game, shape):
    run = game.run("""
        Pinna.load_bank("res://bank.json")
        notes.knocks = 0
        Pinna.event.connect(func(name, params): notes.knocks += int(params.get("tag") == "knock"))
        var level = add("PinnaGeometry", {"material": "stone", "report_contacts": true})
        add("CollisionShape3D", {"shape": make("BoxShape3D", {"size": Vector3(20, 1, 20)})},
            add("StaticBody3D", {"position": Vector3(0, -2, 0)}, level))
        var crate = make("RigidBody3D", {"position": Vector3(3, 0.225, 0)})
        crate.set_meta("pinna_material", "wood")
        add("CollisionShape3D", {"shape": make("%s")}, crate)
        level.add_child(crate)
        await listen(2)
    """ % shape)
    first = np.flatnonzero(np.abs(run.heard).max(axis=1) > 1e-4)[0] / 48000
    assert first == pytest.approx(0.5, abs=0.1) and run.knocks == 1
    assert rms(run.heard[:, 1]) > 2 * rms(run.heard[:, 0]) and run.heard.max() > 0.01


def test_the_demos_door_is_heard_to_swing(game):
    for name in "house.tscn", "house.gd", "walker.gd":
        shutil.copy(ROOT / "client-lib/godot/demo" / name, game.folder)
    run = game.run("""
        camera.free()
        notes.knocks = 0
        Pinna.event.connect(func(name, params): notes.knocks += int(params.get("tag") == "knock"))
        var house = load("res://house.tscn").instantiate()
        add_child(house)
        await listen(8)
        house.swing_door()
        await listen(4)
        house.swing_door()
        await listen(5)
    """)
    assert run.knocks >= 3
    assert change(run, (6, 8), (10, 12)) > 12 and change(run, (10, 12), (15, 17)) < -12

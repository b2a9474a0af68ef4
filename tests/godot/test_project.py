"""The add-on in a game's life: the editor, scenes, errors, a missing daemon, and an export."""
import json
import shutil
import threading
from pathlib import Path

import pytest

from support.audio import frequency, rms
from support.client import eventually

PRESET = """[preset.0]
name="Linux"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="{template}"
binary_format/architecture="x86_64"
"""
PLUGIN = '[editor_plugins]\nenabled=PackedStringArray("res://addons/probe/plugin.cfg")\n'


def test_200_changes_of_scene_leak_nothing(game):
    run = game.run("""
        var level = make("PinnaGeometry", {"report_contacts": true})
        add("MeshInstance3D", {"mesh": BoxMesh.new()}, level).owner = level
        add("RigidBody3D", {}, level).owner = level
        for kind in ["", "2D", "3D"]:
            var stream = load("res://sounds/noise.wav").duplicate()
            stream.resource_local_to_scene = true
            add("PinnaPlayer" + kind, {"stream": stream, "autoplay": true}, level).owner = level
        var scene = PackedScene.new()
        scene.pack(level)
        level.free()
        get_tree().current_scene = null
        notes.counts = []
        for round in 210:
            get_tree().change_scene_to_packed(scene)
            await listen(0.1)
            if round != 9 and round != 209: continue
            notes.voices = list("voice").size()
            get_tree().unload_current_scene()
            await listen(0.2)
            var stats = Pinna.request("stats")
            notes.counts.append([stats.sounds, stats.voices, stats.sound_bytes,
                                 Performance.get_monitor(Performance.OBJECT_COUNT)])
            notes["memory%d" % round] = OS.get_static_memory_usage()
    """)
    assert run.voices == 3 and run.counts[0] == run.counts[1] and run.counts[1][:3] == [0, 0, 0]
    assert run.memory209 - run.memory9 < 8000


def test_no_change_of_scene_leaves_a_handle_behind(project, start):
    project.env["PINNA_SERVER"] = str(start("--block", 64, config={
        "limits": {"meshes": 4, "emitters": 4}}).socket)
    run = project.run("""
        for round in 20:
            var level = add("PinnaGeometry")
            add("MeshInstance3D", {"mesh": BoxMesh.new(), "position": Vector3.UP * 5}, level)
            add("PinnaPlayer3D", {"stream": load("res://sounds/tone.ogg")}, level).play()
            await listen(0.06)
            level.free()
    """)
    assert rms(run.at(1.16, 1.2).ravel()) > 0.1


def test_errors_name_the_node_and_the_game_goes_on(game):
    run = game.run("""
        add("PinnaPlayer", {"name": "Nameless", "cue": "missing"}).play()
        var loud = add("PinnaPlayer", {"name": "Loud", "stream": load("res://sounds/short.ogg"),
                                       "voice_properties": {"volume": 99}})
        loud.play()
        loud.finished.connect(func(): notes.finished = true)
        loud.pitch_scale = NAN
        add("MeshInstance3D", {"name": "Wall", "mesh": BoxMesh.new()},
            add("PinnaGeometry", {"name": "Level", "material": "cheese"}))
        notes.results = [Pinna.request("no.such"), Pinna.request("scene.set", {"volume": self}),
                         Pinna.load_bank("res://none.json"),
                         Pinna.request("scene.set", {"volume": 1})]
        await listen(0.4)
    """, complains=True)
    errors = [line for line in run.output.splitlines() if line.startswith("ERROR")]
    for who, cause in [("/root/Main/Nameless", "missing"), ("/root/Main/Loud", "volume"),
                       ("/root/Main/Loud", "NaN"), ("/root/Main/Level/Wall", "cheese"),
                       ("Pinna", "no.such"), ("Pinna", "volume"), ("Pinna", "none.json")]:
        assert any(line.startswith(f"ERROR: {who}: ") and cause in line for line in errors), errors
    assert len(errors) == 7 and run.finished and run.results == [None, None, False, {}]


def test_with_no_daemon_the_game_runs_on_and_says_so_once(project):
    (project.folder / "addons/pinna/bin/linux/pinnad").unlink()
    project.env["PINNA_DAEMON"] = str(project.folder / "none")
    run = project.run("""
        add("CSGBox3D", {}, add("PinnaGeometry"))
        var player = add("PinnaPlayer3D", {"stream": load("res://sounds/short.ogg")})
        for i in 2:
            player.play()
            await player.finished
        notes.results = [Pinna.is_available(), Pinna.request("stats"), Pinna.play_cue("knock"),
                         Pinna.load_bank("res://bank.json")]
    """, complains=True, real_time=True)
    assert run.results == [False, None, 0, False]
    assert run.output.count("runs on in silence") == 1 and "ERROR" not in run.output


def test_all_comes_back_with_a_new_daemon(project, start):
    address = project.results / "socket"
    first = start("--socket", address, "--block", 64)
    project.env["PINNA_SERVER"] = str(address)
    project.env["PINNA_DAEMON"] = str(project.folder / "none")

    def replace_daemon():
        eventually((project.results / "ready").exists, 120)
        first.kill()
        start("--socket", address, "--block", 64)
    replacer = threading.Thread(target=replace_daemon)
    replacer.start()
    run = project.run("""
        Pinna.load_bank("res://bank.json")
        add("CSGBox3D", {"position": Vector3.FORWARD}, add("PinnaGeometry"))
        add("PinnaPlayer3D", {"stream": load("res://sounds/tone.ogg"), "autoplay": true,
                              "position": Vector3.RIGHT * 9})
        await listen(0.2)
        FileAccess.open(OS.get_environment("RESULTS").path_join("ready"), FileAccess.WRITE)
        await Pinna.reconnected
        await listen(0.4)
        notes.walls = Pinna.request("acoustics.probe", {"source": Vector3(0.1, 0.2, -3)}).walls
        notes.cues = list("cue").size()
    """, complains=True)
    replacer.join()
    after = run.at(0.4, 0.6)
    assert rms(after[:, 1]) > 0.2 and rms(after[:, 1]) > 3 * rms(after[:, 0])
    assert run.walls == 1 and run.cues == 2 and "ERROR" not in run.output


def test_all_of_a_frames_moves_are_one_message(game):
    game.write("""
        var players = []
        for i in 50:
            players.append(add("PinnaPlayer" + ["2D", "3D"][i % 2],
                               {"stream": load("res://sounds/tone.ogg"), "autoplay": true}))
        await frames(5)
        Pinna.request("monitor", {"calls": true})
        await frames(2)
        var calls = []
        Pinna.event.connect(func(name, params): calls.append(params.get("method")))
        for frame in 20:
            for player in players: player.position.x += 1
            camera.rotate_y(0.1)
            await frames(1)
        Pinna.request("sync")
        await frames(1)
        notes.calls = calls.filter(func(method): return method and method != "sync")
    """)
    assert game.outcome(game.godot("--fixed-fps", 50)).calls == ["transforms"] * 20


def test_an_exported_game_starts_its_own_daemon_and_plays_from_its_pack(project, tmp_path):
    # Debian has no export template, but the editor's program runs a pack as a template does.
    template = Path(shutil.which("godot")).resolve()
    (project.folder / "export_presets.cfg").write_text(PRESET.format(template=template))
    (project.results / "pinna").mkdir(mode=0o700)
    (project.results / "pinna/pinnad.json").write_text(
        json.dumps({"version": 1, "clock": "manual", "block": 64}))
    project.write("""
        notes.loaded = Pinna.load_bank("res://bank.json")
        var player = add("PinnaPlayer3D", {"stream": load("res://sounds/long.ogg"),
                                           "autoplay": true, "position": Vector3.RIGHT * 10})
        await listen(0.4)
        player.cue = "hum"
        player.play()
        await listen(0.4)
        Pinna.send("shutdown")
    """)
    shipped = tmp_path / "shipped"
    shipped.mkdir()
    project.godot("--export-release", "Linux", shipped / "game")
    shutil.rmtree(project.folder)
    run = project.outcome(project.godot("--fixed-fps", 50, program=shipped / "game", cwd="/"))
    assert run.loaded and "ERROR" not in run.output, run.output
    for heard, pitch in (run.at(0.2, 0.4), 500), (run.at(0.6, 0.8), 1000):
        assert frequency(heard[:, 1]) == pytest.approx(pitch, abs=2)
        assert rms(heard[:, 1]) > 10 * rms(heard[:, 0])


def test_the_editor_previews_a_player_and_has_the_help(game):
    (game.folder / "addons/probe").mkdir()
    (game.folder / "addons/probe/plugin.cfg").write_text(
        '[plugin]\nname="probe"\ndescription=""\nauthor=""\nversion=""\nscript="probe.gd"\n')
    (game.folder / "addons/probe/probe.gd").write_text("""@tool
extends EditorPlugin
func _ready():
    var player = PinnaPlayer3D.new()
    player.stream = load("res://sounds/tone.ogg")
    player.autoplay = true
    add_child(player)
    print("by itself: ", player.playing)
    player.playing = true
    for i in 3: await get_tree().process_frame
    var heard = Pinna.request("render", {"frames": 9600}).pcm.to_float32_array()
    print("peak: ", Array(heard).max() > 0.3)
    var scripts = EditorInterface.get_script_editor()
    scripts.goto_help("class_name:PinnaPlayer3D")
    for page in scripts.find_children("*", "RichTextLabel", true, false):
        print(page.get_parsed_text())
    get_tree().quit()
""")
    game.godot("--import")  # makes the cache of Godot's own help, which otherwise comes late
    with open(game.folder / "project.godot", "a") as settings:
        settings.write(PLUGIN)
    output = game.godot("--editor")
    assert "by itself: false" in output and "peak: true" in output
    for text in "Stands in for", "The loudest that it gets", "A play has reached", "Stops all that":
        assert text in output

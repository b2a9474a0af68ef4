"""The player nodes, as they are heard."""
import numpy as np
import pytest

from support.audio import db, frequency, largest_step, noise, rms

TONE = 0.5 / np.sqrt(2)


def level(samples):
    """Of both ears together, in dB against the tone."""
    return db(np.hypot(rms(samples[:, 0]), rms(samples[:, 1])) / TONE + 1e-9)


def balance(samples):
    return db((rms(samples[:, 1]) + 1e-6) / (rms(samples[:, 0]) + 1e-6))


def test_a_player_on_the_right_is_heard_on_the_right_of_whoever_listens(game):
    run = game.run("""
        var player = add("PinnaPlayer3D", {"stream": load("res://sounds/tone.ogg"),
                                           "position": Vector3(3, 0, 0), "autoplay": true})
        await listen(0.3)
        camera.rotate_y(PI)
        await listen(0.3)
        add("AudioListener3D").make_current()
        await listen(0.3)
        player.position.x = -3
        await listen(0.3)
    """)
    sides = [balance(run.at(start + 0.15, start + 0.3)) for start in (0, 0.3, 0.6, 0.9)]
    assert (np.array(sides) * [1, -1, 1, -1] > 20).all()


def test_a_2d_player_is_heard_from_the_middle_of_the_screen(game):
    run = game.run("""
        var middle = get_viewport().get_visible_rect().size / 2
        var player = add("PinnaPlayer2D", {"stream": load("res://sounds/tone.ogg"),
                                           "position": middle, "autoplay": true})
        await listen(0.3)
        player.position.x += 1000
        await listen(0.3)
        add("AudioListener2D", {"position": player.position + Vector2(500, 0)}).make_current()
        await listen(0.3)
    """)
    middle, right, left = (run.at(start + 0.15, start + 0.3) for start in (0, 0.3, 0.6))
    assert abs(balance(middle)) < 0.1 and balance(right) > 10 and balance(left) < -10
    assert [level(each) for each in (middle, right, left)] == pytest.approx([0, -6, -2.5], abs=0.3)


@pytest.mark.parametrize("properties, distance, expected", [
    ({}, 20, -6.02), ({}, 2, 3), ({"volume_db": -20}, 2, -6.02), ({"max_distance": 40}, 20, -12.04),
    ({"attenuation_model": 1}, 20, -12.04), ({"attenuation_model": 2}, 20, -13.86),
    ({"attenuation_model": 3, "max_distance": 40, "volume_db": -3}, 20, -9.02),
    ({"max_distance": 5}, 2.5, -3.02), ({"emission_angle_enabled": 1}, 10, -12)])
def test_distance_follows_the_formula_of_godots_own_player(game, properties, distance, expected):
    run = game.run(f"""
        var player = add("PinnaPlayer3D", {properties})
        player.stream = load("res://sounds/tone.wav")
        player.play()
        player.position.z = -{distance}
        await listen(0.3)
    """)
    assert level(run.at(0.1, 0.3)) == pytest.approx(expected, abs=0.2)


def test_each_player_has_every_member_of_godots_own_with_the_same_default(game):
    run = game.run("""
        notes.wrong = []
        notes.count = 0
        for kind in ["", "2D", "3D"]:
            var theirs = "AudioStreamPlayer" + kind
            var ours = make("PinnaPlayer" + kind)
            for property in ClassDB.class_get_property_list(theirs, true):
                if property.type == TYPE_NIL: continue
                notes.count += 1
                var default = ClassDB.class_get_property_default_value(theirs, property.name)
                if (not property.name in ours
                        or default != null and ours.get(property.name) != default):
                    notes.wrong.append([kind, property.name])
            for method in ClassDB.class_get_method_list(theirs, true):
                if not ours.has_method(method.name): notes.wrong.append([kind, method.name])
            for each in ClassDB.class_get_signal_list(theirs, true):
                if not ours.has_signal(each.name): notes.wrong.append([kind, each.name])
            for constant in ClassDB.class_get_integer_constant_list(theirs, true):
                if (ClassDB.class_get_integer_constant(theirs, constant)
                        != ClassDB.class_get_integer_constant(ours.get_class(), constant)):
                    notes.wrong.append([kind, constant])
            ours.free()
    """)
    assert run.wrong == [] and run.count > 40


def test_changing_the_type_in_a_scene_file_is_the_whole_port(game):
    (game.folder / "ported.tscn").write_text("""[gd_scene format=3]
[ext_resource type="AudioStream" path="res://sounds/tone.mp3" id="1"]
[node name="Horn" type="AudioStreamPlayer3D"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, -10, 0, 0)
stream = ExtResource("1")
volume_db = -6.0
pitch_scale = 1.5
autoplay = true
""".replace("AudioStreamPlayer", "PinnaPlayer"))
    run = game.run("""
        var player: PinnaPlayer3D = load("res://ported.tscn").instantiate()
        add_child(player)
        var stream: AudioStream = player.get_stream()
        notes.length = stream.get_length()
        player.finished.connect(func(): notes.finished = heard.get_position() / 8 / 48000.0)
        await listen(0.4)
        notes.position = player.get_playback_position()
        await listen(0.6)
        notes.playing = player.playing
    """)
    heard = run.at(0.1, 0.5)
    assert frequency(heard[:, 0]) == pytest.approx(1500, abs=2) and balance(heard) < -20
    assert level(heard) == pytest.approx(-6, abs=0.6)
    assert run.position == pytest.approx(0.6, abs=0.04)
    assert run.finished == pytest.approx(1 / 1.5, abs=0.08) and not run.playing


def test_an_imported_wav_loops_with_every_sample_in_place(game):
    run = game.run("""
        add("PinnaPlayer", {"stream": load("res://sounds/noise.wav")}).play()
        await listen(2.2)
    """)
    expected = np.tile(noise(), 3)[:len(run.heard)] * np.sqrt(0.5)
    assert np.abs(run.heard[:, 0] - expected)[480:].max() < 1e-4


@pytest.mark.parametrize("mode, expected", [
    (1, [0, 1, 2, 1, 2, 1]), (2, [0, 1, 2, 2, 1, 1]), (3, [0, 2, 1, 2, 1, 2])])
def test_a_wav_loops_forward_to_and_fro_or_backward(game, mode, expected):
    run = game.run(f"""
        var data = PackedByteArray()
        for i in 19200: data.append(10 + 10 * (i / 4800))
        var stream = make("AudioStreamWAV", {{"data": data, "mix_rate": 48000, "loop_mode": {mode},
                                             "loop_begin": 4800, "loop_end": 14400}})
        add("PinnaPlayer", {{"stream": stream}}).play()
        await listen(0.6)
    """)
    steps = run.heard[2400::4800, 0] * np.sqrt(2) * 128 / 10 - 1
    assert steps == pytest.approx(expected, abs=0.01)


def test_an_ogg_keeps_its_length_and_loop_and_a_long_one_streams(game):
    run = game.run("""
        var player = add("PinnaPlayer", {"stream": load("res://sounds/tone.ogg")})
        player.play(0.8)
        await listen(1.0)
        notes.position = player.get_playback_position()
        notes.sounds = list("sound")
        player.stream = load("res://sounds/long.ogg")
        player.play(11)
        await listen(0.5)
        notes.long = list("sound")[-1]
    """)
    assert run.sounds[0]["frames"] == 48000 and run.position == pytest.approx(0.78, abs=0.03)
    assert level(run.at(0.1, 1)) == pytest.approx(0, abs=0.3)
    assert largest_step(run.at(0.1, 1)[:, 0]) < 0.07
    assert run.long["stream"] and run.long["frames"] == 12 * 48000
    assert frequency(run.at(1.1, 1.5)[:, 0]) == pytest.approx(500, abs=1)


def test_a_generator_is_heard_with_no_gap(game):
    run = game.run("""
        var generator = make("AudioStreamGenerator", {"mix_rate": 44100})
        var player = add("PinnaPlayer", {"stream": generator})
        player.play()
        var playback: AudioStreamGeneratorPlayback = player.get_stream_playback()
        var time = 0
        for frame in 100:
            for i in playback.get_frames_available():
                playback.push_frame(Vector2.ONE * 0.5 * sin(TAU * 700 * time / 44100))
                time += 1
            await listen(0.02)
        notes.buffered = list("voice")[0].buffered
    """)
    heard = run.at(0.1, 2)[:, 0]
    assert frequency(heard) == pytest.approx(700, abs=1) and largest_step(heard) < 0.05
    assert 0.05 < run.buffered / 44100 < 0.2


def test_a_randomizer_takes_turns_and_polyphony_is_bounded(game):
    run = game.run("""
        var random = make("AudioStreamRandomizer")
        random.add_stream(0, load("res://sounds/tone.wav"))
        random.add_stream(1, load("res://sounds/long.ogg"))
        var player = add("PinnaPlayer", {"stream": random})
        for i in 4:
            player.play()
            await listen(0.2)
        player.max_polyphony = 3
        for i in 5: player.play()
        await listen(0.1)
        notes.voices = list("voice").size()
    """)
    pitches = [round(frequency(run.at(0.2 * i + 0.05, 0.2 * i + 0.2)[:, 0]), -1) for i in range(4)]
    assert pitches in ([1000, 500] * 2, [500, 1000] * 2) and run.voices == 3


def test_a_pause_of_the_tree_holds_each_player_as_its_process_mode_says(game):
    run = game.run("""
        var held = add("PinnaPlayer", {"stream": load("res://sounds/tone.wav"), "autoplay": true,
                                       "process_mode": PROCESS_MODE_PAUSABLE})
        add("PinnaPlayer", {"stream": load("res://sounds/long.ogg"), "autoplay": true,
                            "process_mode": PROCESS_MODE_WHEN_PAUSED})
        await listen(0.4)
        get_tree().paused = true
        await listen(1.0)
        get_tree().paused = false
        await listen(0.4)
        notes.position = held.get_playback_position()
    """)
    parts = run.at(0.1, 0.4), run.at(0.5, 1.4), run.at(1.5, 1.8)
    assert [round(frequency(part[:, 0])) for part in parts] == [1000, 500, 1000]
    assert [level(part) for part in parts] == pytest.approx([0] * 3, abs=0.3)
    assert run.position == pytest.approx(0.8, abs=0.05)


def test_godots_buses_have_their_volumes(game):
    run = game.run("""
        for name in ["World", "Steps"]:
            AudioServer.add_bus()
            AudioServer.set_bus_name(AudioServer.bus_count - 1, name)
        AudioServer.set_bus_send(2, "World")
        add("PinnaPlayer", {"stream": load("res://sounds/tone.ogg"), "bus": "Steps"}).play()
        for bus in 3:
            AudioServer.set_bus_volume_db(bus, -6)
            await listen(0.2)
        AudioServer.set_bus_mute(1, true)
        await listen(0.2)
        AudioServer.remove_bus(2)
        await frames(2)
        notes.buses = list("bus", "buses").map(func(bus): return bus.name)
    """)
    levels = [level(run.at(0.2 * i + 0.1, 0.2 * i + 0.2)) for i in range(4)]
    assert levels[:3] == pytest.approx([-6, -12, -18], abs=0.3) and levels[3] < -100
    assert "World" in run.buses and "Steps" not in run.buses


def test_doppler_is_heard_only_where_it_is_tracked(game):
    run = game.run("""
        var player = add("PinnaPlayer3D", {"stream": load("res://sounds/tone.ogg"),
                                           "autoplay": true, "position": Vector3(0, 0, -60)})
        for tracking in 2:
            player.doppler_tracking = tracking
            for i in 30:
                player.position.z += 34.3 / 50
                await listen(0.02)
    """)
    assert frequency(run.at(0.2, 0.6)[:, 0]) == pytest.approx(1000, abs=1)
    assert frequency(run.at(0.8, 1.2)[:, 0]) == pytest.approx(1000 / 0.9, abs=3)


def test_a_freed_nodes_sound_ends(game):
    run = game.run("""
        var player = add("PinnaPlayer3D", {"stream": load("res://sounds/tone.ogg"),
                                           "autoplay": true})
        await listen(0.2)
        player.queue_free()
        await listen(0.3)
        notes.voices = list("voice")
    """)
    assert level(run.at(0.1, 0.2)) > -3 and not run.at(0.3, 0.5).any() and run.voices == []
    assert largest_step(run.heard[:, 0]) < 0.1


def test_a_player_plays_a_cue_under_parameters_and_snapshots(game):
    run = game.run("""
        notes.loaded = Pinna.load_bank("res://bank.json")
        var player = add("PinnaPlayer", {"cue": "hum", "autoplay": true})
        await listen(0.3)
        player.volume_db = -6
        Pinna.set_parameter("rpm", 0.5)
        await listen(0.3)
        player.set_parameter("rpm", 1)
        Pinna.set_snapshot("quiet")
        await listen(0.3)
    """)
    parts = [run.at(start + 0.15, start + 0.3) for start in (0, 0.3, 0.6)]
    assert run.loaded and [round(frequency(part[:, 0]), -1) for part in parts] == [1000, 1500, 2000]
    assert [level(part) for part in parts] == pytest.approx([-6, -12, -32], abs=0.3)

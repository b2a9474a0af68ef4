## Two rooms, a door, a radio and falling crates. The sounds are made here, so there are no assets.
extends Node3D

const RATE := 24000
const TUNE: Array[int] = [0, 4, 7, 12, 9, 7, 4, 5, 2, 5, 9, 7, 4, 2, 0, -5]
const MOST_CRATES := 12

var is_open := false
var crates: Array[RigidBody3D] = []
var knock := record(0.25, knock_at)


func _ready() -> void:
	var tune := record(TUNE.size() * 0.25, tune_at)
	tune.loop_mode = AudioStreamWAV.LOOP_FORWARD
	$Radio.stream = tune
	$Radio.play()

	Pinna.send("cue.define", {"name": "knock", "sounds": [Pinna.get_sound(knock)], "pitch": [0.8, 1.2]})
	Pinna.send("contact.define", {"materials": ["wood", "*"], "impact": "knock", "min_impulse": 0.5})
	for i in 3:
		await get_tree().create_timer(0.7).timeout
		drop_crate()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		swing_door()
	elif event.is_pressed() and event.keycode == KEY_C:
		drop_crate()


func swing_door() -> void:
	is_open = not is_open
	var swing := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	swing.tween_property($Level/Hinge, "rotation:y", 1.4 if is_open else 0.0, 1.0)


func drop_crate() -> void:
	var crate := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	var mesh := MeshInstance3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3.ONE * 0.5
	mesh.mesh = BoxMesh.new()
	mesh.mesh.size = shape.shape.size
	mesh.material_override = $Level/Hinge/Door.material_override
	crate.add_child(shape)
	crate.add_child(mesh)
	crate.set_meta("pinna_material", "wood")
	crate.position = Vector3(randf_range(0, 1), 2.5, randf_range(1.2, 2.4))
	crate.rotation = Vector3(randf(), randf(), randf())
	$Level.add_child(crate)
	crates.append(crate)
	if crates.size() > MOST_CRATES:
		crates.pop_front().queue_free()


func tune_at(time: float) -> float:
	var phase := TAU * 330.0 * pow(2.0, TUNE[int(time * 4)] / 12.0) * time
	var envelope := minf(fmod(time, 0.25) * 200.0, 1.0) * (1.0 - fmod(time, 0.25) * 4.0)
	return 0.4 * envelope * (sin(phase) + sin(3.0 * phase) / 3.0 + sin(7.0 * phase) / 7.0)


func knock_at(time: float) -> float:
	return 0.5 * sin(TAU * 140.0 * time) * exp(-25.0 * time) + randf_range(-0.4, 0.4) * exp(-90.0 * time)


func record(seconds: float, sample_at: Callable) -> AudioStreamWAV:
	var bytes := PackedByteArray()
	bytes.resize(2 * int(seconds * RATE))
	for i in int(seconds * RATE):
		bytes.encode_s16(2 * i, int(32767 * sample_at.call(float(i) / RATE)))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = bytes
	return stream

## Times Godot's frames, less a sleep in each that keeps them near real time.
extends SceneTree

const PLAYERS := 500


func _initialize() -> void:
	await process_frame
	Pinna.is_available()
	root.add_child(Camera3D.new())
	var bare := await time_movers(func() -> Node3D: return Node3D.new())
	var tone := AudioStreamWAV.new()
	tone.data = PackedByteArray(range(44100))
	tone.loop_mode = AudioStreamWAV.LOOP_FORWARD
	var playing := await time_movers(func() -> Node3D:
		var player := PinnaPlayer3D.new()
		player.stream = tone
		player.autoplay = true
		return player)
	print("%d moving players add %.3f ms to a frame (median)" % [PLAYERS, playing - bare])
	for pieces: int in [1, 100, 5000]:
		await time_level(pieces, false)
	await time_level(5000, true)
	quit()


## In milliseconds.
func time_frame() -> float:
	OS.delay_msec(15)
	var start := Time.get_ticks_usec()
	await process_frame
	return (Time.get_ticks_usec() - start) / 1000.0


func time_movers(make: Callable) -> float:
	var parent := Node3D.new()
	root.add_child(parent)
	for i in PLAYERS:
		parent.add_child(make.call())
	var times: Array[float] = []
	for frame in 200:
		for i in PLAYERS:
			parent.get_child(i).position = Vector3(10, 0, 0).rotated(Vector3.UP, i + 0.01 * frame)
		times.append(await time_frame())
	parent.free()
	times.sort()
	return times[times.size() / 2]


## 100,000 triangles, in that many meshes or cells.
func time_level(pieces: int, as_grid: bool) -> void:
	var plane := PlaneMesh.new()
	plane.subdivide_width = {1: 249, 100: 24, 5000: 4}[pieces]
	plane.subdivide_depth = {1: 199, 100: 19, 5000: 1}[pieces]
	plane.size = Vector2.ONE * 140 / sqrt(pieces)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, plane.get_mesh_arrays())
	var level := PinnaGeometry.new()
	level.material = "none"
	var side := ceili(sqrt(pieces))
	if as_grid:
		var grid := GridMap.new()
		grid.mesh_library = MeshLibrary.new()
		grid.mesh_library.create_item(0)
		grid.mesh_library.set_item_mesh(0, mesh)
		for i in pieces:
			grid.set_cell_item(Vector3i(i % side, 0, i / side), 0)
		level.add_child(grid)
	for i in 0 if as_grid else pieces:
		var node := MeshInstance3D.new()
		node.mesh = mesh
		node.position = Vector3(i % side, 0, i / side) * plane.size.x
		level.add_child(node)
	# Godot's own work on a new level is not counted: the level is heard only once that is done.
	root.add_child(level)
	for i in 30:
		await time_frame()
	var start := Time.get_ticks_usec()
	level.material = "stone"
	var longest := (Time.get_ticks_usec() - start) / 1000.0 + await time_frame()
	var frames := 1
	while not level.is_sent():
		longest = maxf(longest, await time_frame())
		frames += 1
	for i in 30:
		longest = maxf(longest, await time_frame())
	print("100,000 triangles in %d %s: sent in %d frames, the longest %.1f ms"
			% [pieces, "cells" if as_grid else "meshes", frames, longest])
	level.free()
	for i in 30:
		await time_frame()

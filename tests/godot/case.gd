## What each test's script extends. Under the manual clock it renders one frame's audio in each
## frame, into the file "heard". What the test puts in `notes` goes into "notes.json".
extends Node

const FRAMES := 960
const PATIENCE_MS := 60000

var notes := {}
var camera := Camera3D.new()
var heard := FileAccess.open(OS.get_environment("RESULTS").path_join("heard"), FileAccess.WRITE)


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	add_child(camera)
	await get_tree().process_frame
	await call("run")
	heard.close()
	var file := FileAccess.open(OS.get_environment("RESULTS").path_join("notes.json"), FileAccess.WRITE)
	file.store_string(JSON.stringify(notes))
	file.close()
	get_tree().quit()


## A script that fails never quits. Frames are no measure of the wait, since they run unpaced.
func _process(_delta: float) -> void:
	if Time.get_ticks_msec() > PATIENCE_MS:
		get_tree().quit(1)


## Lets that many seconds of the game pass, and records them.
func listen(seconds: float) -> void:
	for i in roundi(seconds * 50):
		await get_tree().process_frame
		heard.store_buffer(Pinna.request("render", {"frames": FRAMES}).pcm)


func frames(count: int) -> void:
	for i in count:
		await get_tree().process_frame


func until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().create_timer(0.01).timeout


## Makes a node of a class, with those properties, and adds it.
func add(type: String, properties := {}, parent: Node = self) -> Node:
	var node := make(type, properties)
	parent.add_child(node)
	return node


func make(type: String, properties := {}) -> Object:
	var made: Object = ClassDB.instantiate(type)
	for key: String in properties:
		made.set(key, properties[key])
	return made


func list(noun: String, key := "") -> Array:
	return Pinna.request(noun + ".list")[key if key else noun + "s"]

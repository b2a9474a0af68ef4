extends CharacterBody3D


func _physics_process(delta: float) -> void:
	rotate_y(Input.get_axis("ui_right", "ui_left") * 2.0 * delta)
	velocity = basis.z * Input.get_axis("ui_up", "ui_down") * 2.5
	move_and_slide()

class_name Walker
extends CharacterBody3D
## Walks and swims on any kind of world, upright wherever its up points, with a camera at its eyes.

const HELP := "Walk with W, A, S and D. Turn with the arrows or a right drag. Space jumps."
const SPEED := 9.0
const JUMP := 6.0
const EYE_HEIGHT := 1.7
const TURN_PER_SECOND := 2.2
const TURN_PER_PIXEL := 0.003
const SWIMMING_DEPTH := 1.2

var world: KnollWorld
var camera := Camera3D.new()


func _init(own_world: KnollWorld) -> void:
	world = own_world
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.4
	capsule.height = 1.8
	var shape := CollisionShape3D.new()
	shape.shape = capsule
	shape.position.y = 0.9
	add_child(shape)
	camera.position.y = EYE_HEIGHT
	camera.fov = 60.0
	camera.near = 0.15
	camera.far = 20000.0
	add_child(camera)
	floor_max_angle = deg_to_rad(55.0)
	floor_snap_length = 0.5


## Stands it on a place, facing roughly along a direction.
func stand_on(place: Vector3, facing: Vector3) -> void:
	var up := world.get_up(place)
	global_transform = Transform3D(Basis.looking_at(facing.slide(up), up), place + up * 0.3)
	camera.make_current()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion != null and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		global_rotate(up_direction, -motion.relative.x * TURN_PER_PIXEL)
		var pitch := camera.rotation.x - motion.relative.y * TURN_PER_PIXEL
		camera.rotation.x = clampf(pitch, -1.4, 1.4)


func _physics_process(delta: float) -> void:
	var up := world.get_up(global_position)
	up_direction = up
	var turn := Input.get_axis(&"turn_right", &"turn_left") * TURN_PER_SECOND * delta
	global_basis = Basis.looking_at((-global_basis.z).slide(up).rotated(up, turn), up)
	var steps := Input.get_vector(&"left", &"right", &"forward", &"back")
	var rise := (velocity + world.get_gravity(global_position) * delta).dot(up)
	var ground := world.get_ground(global_position)
	var submerged := ground.water_depth - (global_position - ground.position).dot(up)
	if submerged > SWIMMING_DEPTH:
		rise = 3.0 * (submerged - SWIMMING_DEPTH)
	if Input.is_action_pressed(&"act") and is_on_floor():
		rise = JUMP
	velocity = global_basis * Vector3(steps.x, 0.0, steps.y) * SPEED + up * rise
	move_and_slide()

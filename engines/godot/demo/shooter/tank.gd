extends "enemy.gd"
## Drives to and fro along the stretch of lane that it starts on.

const SPEED := 7.0


## The steps between the points of its lane. They stay right when the origin shifts.
var _steps := PackedVector3Array()
var _point := 0
var _way := 1
var _share := 0.0


static func model() -> Mesh:
	return (
		Toy.new()
		. box(Vector3(4.0, 1.0, 6.0), Vector3(0, 0.5, 0), Color(0.12, 0.12, 0.1))
		. box(Vector3(2.8, 1.0, 5.4), Vector3(0, 1.0, 0), Color(0.25, 0.36, 0.2))
		. rod(Vector3(0, 1.5, 0), Vector3(0, 2.3, 0), Vector2(1.3, 1.0), Color(0.33, 0.45, 0.25))
		. rod(Vector3(0, 2, 0), Vector3(0, 2.2, -4.5), Vector2(0.3, 0.25), Color(0.1, 0.1, 0.1))
		. mesh()
	)


func _physics_process(delta: float) -> void:
	if _steps.is_empty():
		return
	if _point == (_steps.size() if _way > 0 else 0):
		_way = -_way
	var step := _steps[_point + mini(_way, 0)] * _way
	var moved := minf(SPEED * delta / step.length(), 1.0 - _share)
	global_position += step * moved
	global_basis = global_basis.orthonormalized().slerp(Basis.looking_at(step), 4.0 * delta)
	_share += moved
	if is_equal_approx(_share, 1.0):
		_share = 0.0
		_point += _way


func join_lane(world: KnollWorld) -> void:
	var nearest := 10.0
	var line := PackedVector3Array()
	for lane in world.get_lanes(global_position, Vector2.ONE):
		for point in lane.size():
			if lane[point].distance_to(global_position) < nearest:
				nearest = lane[point].distance_to(global_position)
				line = lane
				_point = point
	for point in range(1, line.size()):
		_steps.append(line[point] - line[point - 1])
	if line:
		global_position = line[_point]

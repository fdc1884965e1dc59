@tool
extends Node3D
## A world that Knoll has baked.
##
## This gives the nodes under it their materials, models and shapes, and moves the waves and clouds.
## It brings a sun and a sky unless the scene has its own. It may be moved, but not turned or
## scaled.

const _Cameras := preload("cameras.gd")
const _Daylight := preload("daylight.gd")
const _Generator := preload("baked_generator.gd")
const _Look := preload("look.gd")
const _Models := preload("models.gd")
const _FLOATS_PER_TRANSFORM := 12
const _RAY_LENGTH := 20000.0


## A point of the ground.
class Ground:
	var position: Vector3
	var normal: Vector3


## How far the world's own sun casts shadows.
@export_range(10, 4000, 1, "or_greater", "suffix:m") var shadow_distance := 400.0
## The physics layers that the ground and the solid objects are on.
@export_flags_3d_physics var collision_layer := 1:
	set(value):
		collision_layer = value
		for body in _bodies:
			if is_instance_valid(body):
				body.collision_layer = value
## The look and the models.
@export_storage var data: Resource
## The scripts and shaders, so that a game which exports only chosen scenes gets them too.
@export_storage var dependencies: Array

var _generator: _Generator
var _look: _Look
var _daylight: _Daylight
var _cameras: _Cameras
var _bodies: Array[StaticBody3D] = []
var _rules: Array[Node3D] = []
var _seconds := 0.0


func _ready() -> void:
	# The scene that holds all tiles looks after them.
	if get_parent().get_script() == get_script() and get_parent().get(&"data") == data:
		set_process(false)
		return
	process_priority = 100
	_generator = _Generator.new(data)
	_generator.node_position = global_position
	_look = _Look.new(_generator)
	_daylight = _Daylight.new()
	add_child(_daylight, false, INTERNAL_MODE_FRONT)
	_cameras = _Cameras.new()
	add_child(_cameras, false, INTERNAL_MODE_FRONT)
	_daylight.show_look(_look, _generator)
	_complete(self, _Models.new(_generator, _look, 0.0, {}, []))


func _process(delta: float) -> void:
	_seconds += delta
	_generator.node_position = global_position
	_cameras.fill_in(self, get_tree().current_scene == self)
	var cameras := _cameras.all()
	_daylight.fill_in(cameras[0] if cameras else null)
	if cameras:
		_look.update(cameras, _seconds, _daylight.users_sun(), _daylight.has_own_sky)
		_daylight.update(_look, _seconds, shadow_distance)


## The global transforms of all objects of a rule, by their ids as the JSON files have them.
func get_transforms(rule: String) -> Dictionary[String, Transform3D]:
	var found: Dictionary[String, Transform3D] = {}
	for node in _rules:
		if not is_instance_valid(node) or node.get_meta(&"knoll_rule") != rule:
			continue
		var ids: PackedInt64Array = node.get_meta(&"knoll_ids")
		var numbers: PackedFloat32Array = node.get_meta(&"knoll_transforms")
		for at in ids.size():
			var id := String.num_uint64(ids[at], 16).lpad(16, "0")
			found[id] = node.global_transform * _transform_at(numbers, at)
	return found


## Away from a planet's centre, and otherwise Y.
func get_up(point: Vector3) -> Vector3:
	return _generator.up_at(point)


## The ground in the middle of the bake.
func get_home() -> Vector3:
	return _generator.home()


## The first collider below a point, or else the top one above it, or else the point itself.
func get_ground(point: Vector3) -> Ground:
	var up := get_up(point)
	var ground := Ground.new()
	ground.position = point
	ground.normal = up
	for start: Vector3 in [point, point + up * _RAY_LENGTH]:
		var end := start - up * _RAY_LENGTH
		var ray := PhysicsRayQueryParameters3D.create(start, end, collision_layer)
		var hit := get_world_3d().direct_space_state.intersect_ray(ray)
		if not hit.is_empty():
			ground.position = hit.position
			ground.normal = hit.normal
			break
	return ground


func _complete(node: Node, models: _Models) -> void:
	if node.has_meta(&"knoll_material"):
		var which: int = node.get_meta(&"knoll_material")
		(node as MeshInstance3D).material_override = _look.chunk_materials[which]
	elif node.has_meta(&"knoll_model"):
		var model: int = node.get_meta(&"knoll_model")
		var level: int = node.get_meta(&"knoll_level")
		var mesh := models.mesh_of(model, level)
		if node is MultiMeshInstance3D:
			(node as MultiMeshInstance3D).multimesh.mesh = mesh
		else:
			(node as MeshInstance3D).material_override = mesh.surface_get_material(0)
	elif node.has_meta(&"knoll_rule"):
		_rules.append(node)
	elif node.has_meta(&"knoll_count"):
		var body := node as StaticBody3D
		body.collision_layer = collision_layer
		_bodies.append(body)
		_add_shapes(body)
	for child in node.get_children():
		# Another bake under this one has a look of its own.
		if not (&"data" in child and &"dependencies" in child) or child.get(&"data") == data:
			_complete(child, models)


## A body names a run of its parent's objects. The ground's bodies name none, and have their shapes.
func _add_shapes(body: StaticBody3D) -> void:
	var count: int = body.get_meta(&"knoll_count")
	if count == 0:
		return
	var first: int = body.get_meta(&"knoll_first")
	var rule := body.get_parent()
	var shapes: Array = rule.get_meta(&"knoll_shapes")
	var places: Array = rule.get_meta(&"knoll_shape_transforms")
	var numbers: PackedFloat32Array = rule.get_meta(&"knoll_transforms")
	# A physics engine would otherwise rebuild the body for each shape.
	PhysicsServer3D.body_set_space(body.get_rid(), RID())
	for number in shapes.size():
		var shape: Shape3D = shapes[number]
		var place: Transform3D = places[number]
		for at in range(first, first + count):
			var holder := body.create_shape_owner(body)
			body.shape_owner_set_transform(holder, _transform_at(numbers, at) * place)
			body.shape_owner_add_shape(holder, shape)
	PhysicsServer3D.body_set_space(body.get_rid(), body.get_world_3d().space)


static func _transform_at(numbers: PackedFloat32Array, number: int) -> Transform3D:
	var at := number * _FLOATS_PER_TRANSFORM
	var columns: Array[Vector3] = []
	for column in range(at, at + 4):
		columns.append(Vector3(numbers[column], numbers[column + 4], numbers[column + 8]))
	return Transform3D(columns[0], columns[1], columns[2], columns[3])

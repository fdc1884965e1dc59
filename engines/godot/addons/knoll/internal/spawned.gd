@tool
extends Node3D
## The watched objects that are in range, and the instances of the user's scenes for them.

signal entered(object: KnollObject)
signal exited(object: KnollObject)

const Events := preload("events.gd")
const Frame := preload("frame.gd")

var _objects: Dictionary[int, KnollObject] = {}
var _scenes: Dictionary[int, PackedScene] = {}
## Those that a new stream has not yet reported.
var _doubted: Dictionary[int, bool] = {}
## The instances with a body that can fall.
var _falling: Dictionary[int, bool] = {}
## Those that are disabled, each with its own process mode.
var _held: Dictionary[int, ProcessMode] = {}


func take(event: Dictionary, frame: Frame, scenes: Dictionary[String, PackedScene]) -> void:
	var id: int = event.id
	var fields: Dictionary = event.object
	var object := frame.object_of(fields)
	var scene: PackedScene = scenes.get(object.rule)
	if _doubted.erase(id) and _scenes[id] != scene:
		_remove(id)
	if event.type == Events.OBJECT_EXITED:
		_objects[id].is_gone = event.is_gone
		_remove(id)
	elif _objects.has(id):
		var known := _objects[id]
		# The node may have driven off meanwhile, so it is only shifted.
		if is_instance_valid(known.node):
			known.node.position += object.transform.origin - known.transform.origin
		known.transform = object.transform
		known._point = object._point
	else:
		_add(object, scene, frame)


## A new stream reports all objects again. Those that it has keep their nodes.
func doubt_all() -> void:
	for id in _objects:
		_doubted[id] = true


func remove_doubted() -> void:
	for id: int in _doubted.keys():
		_remove(id)
	_doubted.clear()


## Follows a change of the frame. `shift` is how far its origin has moved.
func place(frame: Frame, shift: Vector3) -> void:
	for object: KnollObject in _objects.values():
		object.transform.origin = frame.to_scene(object._point).origin
		if shift != Vector3.ZERO and is_instance_valid(object.node):
			object.node.position -= shift


## Disables each instance with a body that can fall, for as long as `has_ground` is false for it.
func hold_bodies(has_ground: Callable) -> void:
	for id in _falling:
		var node := _objects[id].node
		if not is_instance_valid(node) or not node.is_inside_tree():
			continue
		if has_ground.call(node.global_position):
			if _held.has(id):
				node.process_mode = _held[id]
				_held.erase(id)
		elif not _held.has(id):
			_held[id] = node.process_mode
			node.process_mode = PROCESS_MODE_DISABLED


func _add(object: KnollObject, scene: PackedScene, frame: Frame) -> void:
	_objects[object.id] = object
	_scenes[object.id] = scene
	if scene != null:
		object.node = scene.instantiate()
		object.node.set_meta(&"knoll_id", object.id)
		object.node.transform = object.transform.translated(-frame.node_position)
		var bodies := object.node.find_children("", "PhysicsBody3D", true, false)
		bodies.append(object.node)
		if bodies.any(_can_fall):
			_falling[object.id] = true
		add_child(object.node)
	entered.emit(object)


static func _can_fall(node: Node) -> bool:
	return node is RigidBody3D or node is CharacterBody3D


func _remove(id: int) -> void:
	var object := _objects[id]
	_objects.erase(id)
	_scenes.erase(id)
	_falling.erase(id)
	_held.erase(id)
	exited.emit(object)
	if is_instance_valid(object.node):
		object.node.queue_free()

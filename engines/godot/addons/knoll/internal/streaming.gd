@tool
extends RefCounted
## Streams the chunks that are drawn, and hands their events to the scenery of their world.

const Daylight := preload("daylight.gd")
const Events := preload("events.gd")
const Frame := preload("frame.gd")
const Scenery := preload("scenery.gd")
const Spawned := preload("spawned.gd")
const Viewers := preload("viewers.gd")

## That of the world which is shown.
var scenery: Scenery
var is_settled := false
## Collision has taken a chunk in this frame.
var is_budget_spent := false

var _world: KnollWorld
var _spawned: Spawned
var _daylight: Daylight
var _options: Dictionary
var _stream: KnollStream
## That of the newest world.
var _frame: Frame
## By the number of their world. While one world replaces another there are two.
var _sceneries: Dictionary[int, Scenery] = {}
var _eyes := Viewers.new()
var _pauses := 0


func _init(world: KnollWorld, spawned: Spawned, daylight: Daylight) -> void:
	_world = world
	_spawned = spawned
	_daylight = daylight
	_options = _options_of(world)
	spawned.doubt_all()


## Its options last for good, so with others a world needs a new one.
func has_options_of(world: KnollWorld) -> bool:
	return _options == _options_of(world)


## Streams the first world, or another in place of the one that is shown.
func start(frame: Frame) -> void:
	_frame = frame
	is_settled = false
	var own := Scenery.new(frame, _world)
	var number := 0
	if _stream == null:
		_stream = KnollStream.new()
		_stream.open(frame.generator, _options)
		_show(own)
	else:
		number = _stream.replace_world(frame.generator)
	_sceneries[number] = own
	for rule: String in _options.watched:
		if frame.info.rules.has(rule):
			_stream.watch(rule, _world.object_distance)


func update(nodes: Array[Node3D], cameras: Array[Camera3D], delta: float) -> void:
	var deadline := Time.get_ticks_usec() + int(1000.0 * _world.frame_budget)
	var described := _describe(nodes, cameras, delta)
	# Chunks to draw give way to those that collide, but for at most four frames in a row.
	_pauses = _pauses + 1 if is_budget_spent and _pauses < 4 else 0
	is_budget_spent = false
	if _pauses == 0:
		_stream.update(_frame.generator, described, _world.frame_budget / 1000.0)
		_take_events()
		is_settled = _stream.is_settled()
		if is_settled:
			_spawned.remove_doubted()
	for number: int in _sceneries.keys():
		var own := _sceneries[number]
		if own != scenery and scenery.frame == _frame and is_settled and own.is_empty():
			_sceneries.erase(number)
		elif cameras and _world.is_inside_tree():
			own.finish_frame(cameras, deadline)


## Follows a change of the origin, or of where and whether the node is drawn.
func place(origin: PackedFloat64Array, shift: Vector3) -> void:
	_eyes.shift(shift)
	var is_drawn := _world.is_inside_tree() and _world.is_visible_in_tree()
	for own: Scenery in _sceneries.values():
		var at := _world.global_position if _world.is_inside_tree() else own.frame.node_position
		own.frame.place(origin, at)
		own.place(_world.get_world_3d().scenario if is_drawn else RID())


static func _options_of(world: KnollWorld) -> Dictionary:
	return {
		detail_distance = world.detail_distance if world.detail_distance > 0.0 else -1.0,
		max_error = world.max_error if world.max_error > 0.0 else -1.0,
		collision_only = 0,
		cover = int(world.cover and DisplayServer.get_name() != "headless"),
		watched = world.scenes.keys() + Array(world.watched_rules),
		scenes = world.scenes.values(),
	}


func _describe(nodes: Array[Node3D], cameras: Array[Camera3D], delta: float) -> Array[Dictionary]:
	var described := _eyes.describe(nodes, delta)
	# With no camera, as on a server, it streams for the watched objects alone.
	var sight := 1.0
	for camera in cameras:
		sight = maxf(sight, camera.far)
	var view_distance: float = scenery.look.values.get("view_distance", _world.object_distance)
	for number in described.size():
		described[number].radius = minf(sight, view_distance)
		if _world.only_in_view and nodes[number] is Camera3D:
			Viewers.add_frustum(described[number], nodes[number] as Camera3D)
	return described


func _take_events() -> void:
	var next: Variant = _stream.next()
	while next != null:
		var event: Dictionary = next
		var own := _sceneries[event.world]
		if event.type == Events.WORLD_REPLACED:
			_show(own)
		elif event.type >= Events.OBJECT_ENTERED:
			_spawned.take(event, own.frame, _world.scenes)
		else:
			own.take(event, _stream)
		next = _stream.next()


func _show(own: Scenery) -> void:
	scenery = own
	_daylight.show_look(own.look, own.frame.generator)

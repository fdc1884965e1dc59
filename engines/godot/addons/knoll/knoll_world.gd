@tool
@icon("icon.svg")
class_name KnollWorld
extends KnollTerrain
## A generated world, streamed around the camera with its look and its collision.
##
## Add one to a scene, choose a [member recipe], and press Play. It brings a sun, a sky and a camera
## unless the scene has its own. It may be moved, but not turned or scaled. Its queries and edits
## are those of [KnollTerrain].

## All that the viewers want is shown. It comes again each time that streaming has caught up.
signal settled
## An object of a rule in [member watched_rules] or [member scenes] has come into range.
signal object_entered(object: KnollObject)
## Such an object has left the range, or an edit has removed it.
signal object_exited(object: KnollObject)
## A new world has replaced the old, or the first has opened.
signal opened
## A recipe could not be opened, and [method get_faults] says why. Any old world stays.
signal open_failed

const _Cameras := preload("internal/cameras.gd")
const _Daylight := preload("internal/daylight.gd")
const _Opener := preload("internal/opener.gd")
const _ProjectRecipes := preload("internal/project_recipes.gd")
const _Solids := preload("internal/solids.gd")
const _Spawned := preload("internal/spawned.gd")
const _Streaming := preload("internal/streaming.gd")
const _Viewers := preload("internal/viewers.gd")
const _PRESETS := (
	"alien,alpine,archipelago,arena,asteroid,continent,desert,earth,glades,island,moon,planetoid,"
	+ "skirmish"
)
const _SECONDS_BETWEEN_CHECKS := 0.5

## A preset's name, or the path of a recipe or a pack. While you work in the editor or play from
## it, the world is reloaded when that file changes, or any file that it names.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, _PRESETS) var recipe := "desert":
	set(value):
		recipe = value
		_reload_soon()
## A whole number or any text. If it is empty, the recipe's own is used.
@warning_ignore("shadowed_global_identifier")
@export var seed := "":
	set(value):
		seed = value
		_reload_soon()
## Changes to the recipe, from a path such as [code]look.sun_elevation[/code] to a value in TOML.
@export var settings: Dictionary[String, String] = {}:
	set(value):
		settings = value
		_reload_soon()
## The nodes around which the world streams and collides. If there are none, it is the cameras.
@export var viewers: Array[Node3D] = []
## Opens the first world on another thread too, so that a loading screen can be drawn meanwhile.
## There is then no ground, and nothing can be asked of it, until [signal opened].
@export var open_in_background := false
## Takes the editor's camera to the world's home.
@warning_ignore("unused_private_class_variable")
@export_tool_button("Go to the world", "Camera3D") var _go_to_world := _show_in_editor

@export_group("Objects")
## Your own scene for each object of a rule, by the rule's name. It is instanced while in range. One
## with a body that can fall is disabled while it is beyond [member collision_distance].
@export var scenes: Dictionary[String, PackedScene] = {}:
	set(value):
		scenes = value
		_reload_soon()
## Your own mesh in place of a rule's model, by the rule's name.
@export var meshes: Dictionary[String, Mesh] = {}:
	set(value):
		meshes = value
		_reload_soon()
## More rules whose objects [signal object_entered] and [signal object_exited] report.
@export var watched_rules: PackedStringArray = []:
	set(value):
		watched_rules = value
		_reload_soon()
## How near a viewer an object enters.
@export_range(1, 1000, 1, "or_greater", "suffix:m") var object_distance := 250.0:
	set(value):
		object_distance = value
		_reload_soon()

@export_group("Detail")
## The finest ground is drawn this near a viewer. With 0 it is 100 of the recipe's cells.
@export_range(0, 1000, 1, "or_greater", "suffix:m") var detail_distance := 0.0:
	set(value):
		detail_distance = value
		_reload_soon()
## The ground gets fewer triangles, within so many metres of the finest. With 0 it keeps them all.
@export_range(0, 1, 0.01, "or_greater", "suffix:m") var max_error := 0.0:
	set(value):
		max_error = value
		_reload_soon()
## Draws the recipe's grass, flowers and pebbles. A headless game never makes them.
@export var cover := true:
	set(value):
		cover = value
		_reload_soon()
## Keeps only what the camera faces, which suits a camera that never turns.
@export var only_in_view := false
## How far the world's own sun casts shadows.
@export_range(10, 4000, 1, "or_greater", "suffix:m") var shadow_distance := 400.0
## The time in each frame for taking over new chunks.
@export_range(0.1, 16, 0.1, "suffix:ms") var frame_budget := 1.0

@export_group("Collision")
## The ground and solid objects collide this near a viewer, or near the ground below one that is up
## to five times as high. With 0 nothing does.
@export_range(0, 500, 1, "or_greater", "suffix:m") var collision_distance := 100.0:
	set(value):
		collision_distance = value
		_start_colliding()
## The physics layers that they are on.
@export_flags_3d_physics var collision_layer := 1:
	set(value):
		collision_layer = value
		_place()

var _opener := _Opener.new()
## The last that was opened, or that failed.
var _source: _RecipeSource
var _streaming: _Streaming
var _solids: _Solids
var _cameras := _Cameras.new()
var _daylight := _Daylight.new()
var _spawned := _Spawned.new()
var _feet := _Viewers.new()
var _origin := PackedFloat64Array([0.0, 0.0, 0.0])
var _seconds := 0.0
var _checked_at := 0.0
var _is_stale := false
var _is_settled := false
## A hash of the dictionaries and arrays that the last opening read, since a script may change them
## in place.
var _collections := 0
var _has_edits := false
## Edits that a reloaded world refused. They return with a world that takes them.
var _shelved := PackedByteArray()


func _init() -> void:
	add_child(_cameras, false, INTERNAL_MODE_FRONT)
	add_child(_daylight, false, INTERNAL_MODE_FRONT)
	add_child(_spawned, false, INTERNAL_MODE_FRONT)
	edited.connect(_on_edited)
	_reshaped.connect(_on_reshaped)
	_opener.finished.connect(_on_compiled)
	_spawned.entered.connect(object_entered.emit)
	_spawned.exited.connect(object_exited.emit)
	set_notify_transform(true)
	# The picture follows the cameras, and the collision is there before any body moves.
	process_priority = 100
	process_physics_priority = -100


func _enter_tree() -> void:
	get_tree().process_frame.connect(_load_while_paused)
	if not is_open() and not _opener.is_busy():
		_is_stale = true
	if not is_open():
		_reload_if_stale()
	_place()


func _exit_tree() -> void:
	get_tree().process_frame.disconnect(_load_while_paused)
	_place.call_deferred()


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED or what == NOTIFICATION_VISIBILITY_CHANGED:
		_place()
		update_configuration_warnings()


func _validate_property(property: Dictionary) -> void:
	if property.name == &"recipe" and Engine.is_editor_hint():
		for path in _ProjectRecipes.all():
			property.hint_string += "" if path.contains(",") else "," + path


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := get_faults()
	if is_inside_tree() and not global_basis.is_equal_approx(Basis.IDENTITY):
		warnings.append("A world cannot be turned or scaled. Use the recipe's world_scale.")
	return warnings


func _process(delta: float) -> void:
	_seconds += delta
	if _seconds - _checked_at > _SECONDS_BETWEEN_CHECKS and OS.has_feature("editor"):
		_checked_at = _seconds
		if not is_opening() and _source.files.has_changed():
			_reload_soon()
	if is_opening() and not _opener.is_busy():
		_reload_soon()
	if not is_open():
		return
	_cameras.fill_in(self, viewers.is_empty())
	var cameras := _cameras.all()
	_daylight.fill_in(cameras[0] if cameras else null)
	if cameras:
		_update_look(cameras)
	var shown := _streaming.scenery
	_streaming.update(_viewer_nodes(), cameras, delta)
	if cameras and _streaming.scenery != shown and is_inside_tree():
		_update_look(cameras)
	var was_settled := _is_settled
	var has_collision := _solids == null or _solids.is_settled()
	_is_settled = _streaming.is_settled and has_collision and not is_opening()
	if _is_settled and not was_settled:
		settled.emit()


func _physics_process(delta: float) -> void:
	if _solids != null:
		_solids.update(_feet.describe(_viewer_nodes(), delta), frame_budget / 2000.0)
		_spawned.hold_bodies(_solids.has_ground_at)
		_streaming.is_budget_spent = _solids.has_worked


## Whether all that the viewers want is shown.
func is_settled() -> bool:
	return _is_settled and not is_opening()


## Whether a recipe is being compiled in the background, or is about to be.
func is_opening() -> bool:
	var has_changed := _source != null and _collections != _hash_of_collections()
	return _is_stale or _opener.is_busy() or has_changed


## For a loading screen: how much of its present step, such as erosion, the opening has done. It
## goes from 0 to 1 once for each step.
func get_opening_progress() -> float:
	return 0.0 if _is_stale else _opener.progress()


## The recipe's errors and warnings, each with its file and line.
func get_faults() -> PackedStringArray:
	return _source.faults.duplicate() if _source != null else PackedStringArray()


## Compiles the recipe again on another thread, as any change of a property or a file does. The old
## world answers queries until [signal opened], is shown until the new one is ready, and stays if
## the recipe has an error. Edits are kept unless the ground under them has changed. Then there is a
## warning, and they return with the old ground if no other edit is made meanwhile.
func reload_in_background() -> void:
	_opener.open_in_background(_next_source(), _edits_to_keep())


## The same as [method reload_in_background], except that it waits until the recipe is compiled.
func reload() -> void:
	_opener.open_now(_next_source())


## Moves the world by minus [param offset], so that the point which was at [param offset] is at the
## scene's origin. Move your own nodes by as much. Floats jitter from about 10 km out, so a game
## that travels further calls this now and then.
func shift_origin(offset: Vector3) -> void:
	_origin = [_origin[0] + offset.x, _origin[1] + offset.y, _origin[2] + offset.z]
	_feet.shift(offset)
	_place(offset)


## [member detail_distance], or its default for a world with this [param spacing].
func get_detail_distance(spacing: float) -> float:
	return detail_distance if detail_distance > 0.0 else 100.0 * spacing


func _on_edited() -> void:
	_is_settled = false
	_streaming.is_settled = false
	_has_edits = true
	if _solids != null:
		_solids.has_changed = true


func _on_reshaped(center: Vector3, radius: float) -> void:
	if _solids != null:
		_solids.note_edit(center, radius)


func _reload_soon() -> void:
	_is_stale = is_inside_tree() or _source != null or _opener.is_busy()
	if _is_stale:
		_reload_if_stale.call_deferred()


func _reload_if_stale() -> void:
	if not _is_stale:
		return
	if is_open() or open_in_background or Engine.is_editor_hint():
		reload_in_background()
	else:
		reload()


func _finish_opening() -> void:
	if is_opening() and is_inside_tree():
		reload()


func _hash_of_collections() -> int:
	return [settings, scenes, meshes, watched_rules].hash()


func _next_source() -> _RecipeSource:
	_is_stale = false
	_collections = _hash_of_collections()
	return _RecipeSource.new(recipe, seed, settings)


func _edits_to_keep() -> PackedByteArray:
	return save_edits() if _has_edits else _shelved


func _on_compiled(source: _RecipeSource, loaded_edits: PackedByteArray) -> void:
	_source = source
	var has_world: bool = source.generator.is_open()
	if has_world:
		source.check_rules(scenes.keys() + meshes.keys() + Array(watched_rules))
		var edits := _edits_to_keep()
		if edits != loaded_edits:
			source.load_edits(edits)
		if source.refusal and _has_edits:
			source.faults.append("The edits do not fit the new world: " + source.refusal)
		_shelved = edits if source.refusal else PackedByteArray()
		_has_edits = not edits.is_empty() and _shelved.is_empty()
	update_configuration_warnings()
	for fault in source.faults if not Engine.is_editor_hint() else PackedStringArray():
		(push_warning if has_world else push_error).call(fault)
	if has_world:
		_start(_Frame.new(source.generator))
	(opened if has_world else open_failed).emit()


func _start(frame: _Frame) -> void:
	_take_frame(frame)
	frame.place(_origin, global_position if is_inside_tree() else position)
	_is_settled = false
	if _streaming == null or not _streaming.has_options_of(self):
		_streaming = _Streaming.new(self, _spawned, _daylight)
	_streaming.start(frame)
	_start_colliding()
	_show_in_editor(true)


func _start_colliding() -> void:
	var collides := is_open() and collision_distance > 0.0 and not Engine.is_editor_hint()
	_solids = _Solids.new(_frame, self) if collides else null
	if _solids == null:
		_spawned.hold_bodies(func(_point: Vector3) -> bool: return true)
	_place()


func _place(shift := Vector3.ZERO) -> void:
	if _streaming != null:
		_streaming.place(_origin, shift)
		_spawned.place(_frame, shift)
	if _solids != null:
		_solids.place(shift)


func _update_look(cameras: Array[Camera3D]) -> void:
	var look := _streaming.scenery.look
	look.update(cameras, _seconds, _daylight.users_sun(), _daylight.has_own_sky)
	_daylight.update(look, _seconds, shadow_distance)


## A loading screen may pause the game until the world has settled.
func _load_while_paused() -> void:
	if get_tree().paused and not can_process() and process_mode != PROCESS_MODE_DISABLED:
		if not is_settled():
			_physics_process(0.0)
			_process(0.0)


func _show_in_editor(only_if_lost := false) -> void:
	if Engine.is_editor_hint() and is_open() and is_inside_tree():
		_cameras.show_in_editor(self, only_if_lost)


## The viewers that are in the tree, or else the cameras.
func _viewer_nodes() -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	for node: Variant in viewers if not Engine.is_editor_hint() else []:
		if is_instance_valid(node) and node.is_inside_tree():
			nodes.append(node)
	if nodes.is_empty():
		nodes.assign(_cameras.all())
	return nodes

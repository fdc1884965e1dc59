@tool
@abstract class_name KnollTerrain
extends Node3D
## The queries and edits of a [KnollWorld].
##
## All positions are the scene's global ones. Queries need no chunk, so they work on the first frame
## and anywhere. They see an edit at once, and the picture and the collision follow within frames.

## An edit has been made here, loaded or applied.
signal edited
## The ground has changed within a ball. Its radius is infinite if the place is not known.
signal _reshaped(center: Vector3, radius: float)

const _Frame := preload("internal/frame.gd")
const _RecipeSource := preload("internal/recipe_source.gd")
const _NO_WORLD := "There is no world yet. Wait for the signal 'opened', or see get_faults()."

enum _Action { DIG, FILL, PAINT, FLATTEN }

var _frame: _Frame
var _player := 0
var _sent_point := 0


## Whether there is a world. There is none while the recipe has an error, until the node is in
## the tree, and while the first is opened in the background. Every other method needs one.
func is_open() -> bool:
	return _frame != null


## The text that players compare to know that they have the same world.
func get_fingerprint() -> String:
	var bits: int = _ask(&"fingerprint", [], 0)
	return String.num_uint64(bits, 16).lpad(16, "0")


## The text that [code]knoll hash[/code] prints. It takes a while.
func get_hash() -> String:
	var bits: int = _ask(&"world_hash", [], 0)
	return String.num_uint64(bits, 16).lpad(16, "0")


## The names of the recipe's rules, among them one for each kind of building.
func get_rule_names() -> PackedStringArray:
	return _frame.info.rules if _has_world() else []


## The names of the recipe's biomes.
func get_biome_names() -> PackedStringArray:
	return _frame.info.biomes if _has_world() else []


## A place on the ground to start from.
func get_home() -> Vector3:
	if not _has_world():
		return Vector3.ZERO
	var home: Vector3 = _frame.info.home
	var ground := get_ground(home)
	var up := get_up(ground.position)
	# In a volume the nearest ground may be a ceiling.
	var below := cast_ray(ground.position - up, -up, 1e4) if ground.normal.dot(up) < 0.0 else null
	return ground.position if below == null else below.position


## The direction that is up at a point. On a planet or an asteroid it is away from the centre.
func get_up(at: Vector3) -> Vector3:
	if not _has_world():
		return Vector3.UP
	var center: Vector3 = _frame.info.center
	if not _frame.is_round or at.is_equal_approx(center):
		return Vector3.UP
	return center.direction_to(at)


## The project's gravity, turned to pull against [method get_up].
func get_gravity(at: Vector3) -> Vector3:
	var strength: float = ProjectSettings.get_setting("physics/3d/default_gravity")
	return -get_up(at) * strength


## The ground above or below a point. In a volume it is the nearer, which may be a ceiling.
func get_ground(at: Vector3) -> KnollGround:
	return _ground_of(_ask(&"ground", [at]))


## Where a ray first meets the ground, or null. Objects and water do not stop it.
func cast_ray(origin: Vector3, direction: Vector3, max_distance: float) -> KnollGround:
	return _ground_of(_ask(&"cast_ray", [origin, direction, max_distance]))


## The objects in a rectangle that is [param size] metres from west to east and from north to south.
## An empty [param rule] stands for all rules.
func get_objects(center: Vector3, size: Vector2, rule := "") -> Array[KnollObject]:
	return _objects_of(_ask(&"objects", [center, size.x, size.y, rule]))


## The middle lines of the stretches of lane in and near a rectangle.
func get_lanes(center: Vector3, size: Vector2) -> Array[PackedVector3Array]:
	return _lines_of(_ask(&"lanes", [center, size.x, size.y]))


## The roads, streets and highways that pass through a rectangle. Each has a [code]name[/code], a
## [code]width[/code], the [code]points[/code] of its middle line, and for each point a number in
## [code]junctions[/code]. Points with the same number above 0 are where roads meet.
func get_roads(center: Vector3, size: Vector2) -> Array[Dictionary]:
	return _dictionaries_of(_ask(&"roads", [center, size.x, size.y]))


## At most [param count] towns near a point, the nearest first. Each has an [code]id[/code], a
## [code]name[/code], a [code]position[/code] on its streets, a [code]radius[/code] and a number of
## [code]buildings[/code]. It makes no chunk, but waits while new towns are planned.
func get_settlements(point: Vector3, count := 1, max_distance := INF) -> Array[Dictionary]:
	return _dictionaries_of(_ask(&"settlements", [point, max_distance, count]))


## The way by road between the towns that are nearest to two points. It is empty if there is none.
## It waits while new highways are planned, which can take seconds.
func get_route(from: Vector3, to: Vector3) -> PackedVector3Array:
	return _ask(&"route", [from, to], PackedVector3Array())


## The rivers and lakes in and near a rectangle. A [param size] of zero is all of a bounded map.
## Each has [code]is_lake[/code], [code]points[/code] on its water, and for each point one of
## [code]widths[/code]. A river's points run downstream, and a lake's go round its shore.
func get_waters(center := Vector3.ZERO, size := Vector2.ZERO) -> Array[Dictionary]:
	return _dictionaries_of(_ask(&"waters", [center, size.x, size.y]))


## The value at a point of [code]height[/code], a volume's [code]density[/code] or any named field.
## It is as in the recipe, without [code]world_scale[/code], pads or edits.
func sample(field: String, at: Vector3) -> float:
	return _ask(&"sample", [field, at], 0.0)


## The name of the biome above or below a point. It is empty where there is none.
func get_biome(at: Vector3) -> String:
	return _ask(&"biome", [at], "")


## The current of the river above or below a point, in metres a second.
func get_flow(at: Vector3) -> Vector3:
	return _ask(&"flow", [at], Vector3.ZERO)


## A picture of a rectangle from above, for a minimap. A [param size] of zero is all of a world
## that has bounds.
func draw_map(center: Vector3, size: Vector2, pixels: Vector2i) -> Image:
	var arguments := [center, size.x, size.y, pixels.x, pixels.y]
	var bytes: PackedByteArray = _ask(&"color_map", arguments, PackedByteArray())
	if bytes.is_empty():
		return null
	return Image.create_from_data(pixels.x, pixels.y, false, Image.FORMAT_RGBA8, bytes)


## The metres across a cell of a tile map, or 0 if the world has no cells.
func get_cell_size() -> float:
	return _ask(&"cell_size", [], 0.0)


## The cell of a tile map that a point is in.
func get_cell(at: Vector3) -> Vector2i:
	if get_cell_size() == 0.0:
		push_error("This world has no cells.")
		return Vector2i.ZERO
	var corner: Vector3 = _frame.info.center
	return Vector2i((Vector2(at.x - corner.x, at.z - corner.z) / get_cell_size()).floor())


## A byte for each cell, row by row: 0 if it is open, 1 if it is breakable, and else 2.
func read_cells(cells: Rect2i) -> PackedByteArray:
	var arguments := [cells.position.x, cells.position.y, cells.size.x, cells.size.y]
	return _ask(&"read_cells", arguments, PackedByteArray())


## Opens a breakable cell, and takes its object away. Returns whether it did.
func clear_cell(cell: Vector2i) -> bool:
	if not read_cells(Rect2i(cell, Vector2i.ONE)).has(1):
		return false
	_frame.generator.clear_cell(cell.x, cell.y)
	edited.emit()
	return true


## Digs a crater or a cave. [param along] stretches it into a trench or a tunnel.
func dig(at: Vector3, radius: float, along := Vector3.ZERO) -> KnollReport:
	return _brush(_Action.DIG, at, radius, along, "")


## Adds ground of the material with this name, or of the first.
func fill(at: Vector3, radius: float, material := "", along := Vector3.ZERO) -> KnollReport:
	return _brush(_Action.FILL, at, radius, along, material)


## Covers the ground with the material that has this name.
func paint(at: Vector3, radius: float, material: String, along := Vector3.ZERO) -> KnollReport:
	return _brush(_Action.PAINT, at, radius, along, material)


## Levels the ground to the height of [param at], or to a ramp [param along] from there.
func flatten(at: Vector3, radius: float, along := Vector3.ZERO) -> KnollReport:
	return _brush(_Action.FLATTEN, at, radius, along, "")


## Levels pads for up to [param count] more sites of a rule, and returns them.
func request_sites(rule: String, center: Vector3, size: Vector2, count: int) -> Array[KnollObject]:
	var sites := _objects_of(_ask(&"request_sites", [rule, center, size.x, size.y, count]))
	if sites.is_empty():
		return sites
	_reshaped.emit(center, size.length())
	edited.emit()
	return sites


## Takes an object out of the world for good.
func remove_object(object: KnollObject) -> void:
	if object == null:
		push_error("The object to remove is null.")
	elif _has_world():
		_frame.generator.remove_object(object.id, _frame.to_scene(object._point).origin)
		edited.emit()


## All edits so far, for a saved game or a player who joins.
func save_edits() -> PackedByteArray:
	return _ask(&"save_edits", [], PackedByteArray())


## Puts saved edits in place of the world's own. Returns an empty text, or why they were refused.
## If another seed or recipe has just been set, it waits for that world and gives them to it.
func load_edits(bytes: PackedByteArray) -> String:
	_finish_opening()
	if not is_open():
		return _NO_WORLD
	var diagnostics: Array = _frame.generator.load_edits(bytes)
	var refusal := _RecipeSource.refusal_in(diagnostics)
	if refusal:
		return refusal
	for text in _RecipeSource.texts_of(diagnostics):
		push_warning(text)
	_sent_point = 0
	_reshaped.emit(Vector3.ZERO, INF)
	edited.emit()
	return ""


## A world starts as the server, which is player 0. Give every other a number of its own before it
## edits.
func set_player(player: int) -> void:
	if is_open():
		_frame.generator.set_player(player)
	_player = player


## The next message to send, or an empty one if there are no new edits. A player sends its messages
## to the server, and the server sends its own to all.
func take_edit_message() -> PackedByteArray:
	var nothing := {point = _sent_point, message = PackedByteArray()}
	var next: Dictionary = _ask(&"edits_since", [_sent_point], nothing)
	_sent_point = next.point
	return next.message


## Applies a message from the player [param sender]. Returns an empty text, or why it was refused.
func apply_edits(sender: int, message: PackedByteArray) -> String:
	var result: Variant = _ask(&"apply_edits", [sender, message], _NO_WORLD)
	if result is String:
		return result
	_reshaped.emit(Vector3.ZERO, INF)
	edited.emit()
	return ""


## How far the edits have come. [code]ordered[/code] counts those whose order is final,
## [code]pending[/code] this player's that the server has yet to order, and [code]held[/code] the
## messages that wait for an earlier one. [code]player[/code] is this world's number.
func get_edits_info() -> Dictionary:
	return _ask(&"edits_info", [], {ordered = 0, pending = 0, held = 0, player = _player})


@abstract func _finish_opening() -> void


func _has_world() -> bool:
	if not is_open():
		push_error(_NO_WORLD)
	elif is_inside_tree():
		# The node may have moved in this frame.
		force_update_transform()
	return is_open()


## What a method of the generator gives, or `otherwise` after an error, which has been printed.
func _ask(method: StringName, arguments := [], otherwise: Variant = null) -> Variant:
	var result: Variant = _frame.generator.callv(method, arguments) if _has_world() else null
	return result if result != null else otherwise


func _ground_of(result: Variant) -> KnollGround:
	if result == null:
		return null
	var fields: Dictionary = result
	return _frame.ground_of(fields)


## Goes over to a new world as the same player.
func _take_frame(frame: _Frame) -> void:
	_frame = frame
	_sent_point = 0
	set_player(_player)


## Null after an error, which has been printed.
func _brush(
	action: _Action, at: Vector3, radius: float, along: Vector3, material: String
) -> KnollReport:
	if not _has_world():
		return null
	var names: Array = _frame.info.materials
	var number := names.find(material) if material else 0
	if number < 0:
		push_error("There is no material '%s'. This world has: %s." % [material, ", ".join(names)])
		return null
	var result: Variant = _frame.generator.brush(action, at, at + along, radius, number)
	if result == null:
		return null
	var fields: Dictionary = result
	_reshaped.emit(at + along / 2.0, 2.0 * radius + along.length() / 2.0)
	edited.emit()
	return _frame.report_of(fields)


func _objects_of(result: Variant) -> Array[KnollObject]:
	var list: Array = result if result != null else []
	return _frame.objects_of(list) if list else ([] as Array[KnollObject])


static func _lines_of(result: Variant) -> Array[PackedVector3Array]:
	var lines: Array[PackedVector3Array] = []
	var list: Array = result if result != null else []
	lines.assign(list)
	return lines


static func _dictionaries_of(result: Variant) -> Array[Dictionary]:
	var dictionaries: Array[Dictionary] = []
	var list: Array = result if result != null else []
	dictionaries.assign(list)
	return dictionaries

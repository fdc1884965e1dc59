extends Game
## Select woodcutters, and send them through the glades. They cut trees where that is quicker.

const Unit := preload("unit.gd")
const UNIT_COUNT := 5
## Cutting through a cell costs as much as walking round by so many.
const COST_OF_CUTTING := 6.0
const CAMERA_OFFSET := Vector3(0, 75, 42)
const SCROLL_SPEED := 70.0

var units: Array[Unit] = []
var camera := Camera3D.new()
var trees_cut := 0

var _grid := AStarGrid2D.new()
var _focus: Vector3
var _box := ReferenceRect.new()
var _box_start: Vector2


func _ready() -> void:
	_read_grid(Rect2i(Vector2i.ZERO, world.get_cell(2.0 * world.get_home())))
	_focus = world.get_objects(world.get_home(), Vector2(800, 800), "start")[0].transform.origin
	for number in UNIT_COUNT:
		var aside := Vector3.FORWARD.rotated(Vector3.UP, TAU * number / UNIT_COUNT)
		var unit := Unit.new(world, aside * 1.3)
		unit.position = world.get_ground(_focus + aside * 5.0).position
		unit.cut.connect(_on_cut)
		units.append(unit)
		add_child(unit)
	camera.fov = 40.0
	camera.near = 5.0
	camera.far = 400.0
	add_child(camera)
	_box.editor_only = false
	_box.border_color = Color.WHITE
	_box.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_box.hide()
	add_child(_box)
	help.text = "Drag a box to select, and right-click to send. Scroll with W, A, S and D."


func _process(delta: float) -> void:
	var steps := Input.get_vector(&"left", &"right", &"forward", &"back") * SCROLL_SPEED * delta
	var corner := 2.0 * world.get_home()
	_focus.x = clampf(_focus.x + steps.x, 0.0, corner.x)
	_focus.z = clampf(_focus.z + steps.y, 0.0, corner.z)
	camera.look_at_from_position(_focus + CAMERA_OFFSET, _focus)
	status.text = "%d trees cut" % trees_cut


func _unhandled_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null:
		return
	var button := event as InputEventMouseButton
	if button != null and button.button_index == MOUSE_BUTTON_RIGHT and button.pressed:
		_send_to(button.position)
	elif button != null and button.button_index == MOUSE_BUTTON_LEFT:
		_box.visible = button.pressed
		if button.pressed:
			_box_start = button.position
		else:
			_select(Rect2(_box_start, Vector2.ZERO).expand(button.position).grow(12.0))
	var dragged := Rect2(_box_start, Vector2.ZERO).expand(mouse.position)
	_box.position = dragged.position
	_box.size = dragged.size


func _read_grid(cells: Rect2i) -> void:
	_grid.region = cells
	_grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	_grid.update()
	var values := world.read_cells(cells)
	for row in cells.size.y:
		for column in cells.size.x:
			var value := values[row * cells.size.x + column]
			_grid.set_point_solid(Vector2i(column, row), value == 2)
			_grid.set_point_weight_scale(Vector2i(column, row), COST_OF_CUTTING if value else 1.0)


func _select(area: Rect2) -> void:
	for unit in units:
		unit.is_selected = area.has_point(camera.unproject_position(unit.position + Vector3.UP))


func _send_to(pixel: Vector2) -> void:
	var hit := world.cast_ray(camera.position, camera.project_ray_normal(pixel), camera.far)
	if hit == null or not _grid.is_in_boundsv(world.get_cell(hit.position)):
		return
	for unit in units:
		if unit.is_selected:
			var here := world.get_cell(unit.position)
			unit.path = _grid.get_id_path(here, world.get_cell(hit.position), true)


func _on_cut(cell: Vector2i) -> void:
	trees_cut += 1
	_grid.set_point_weight_scale(cell, 1.0)

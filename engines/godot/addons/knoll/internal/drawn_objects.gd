@tool
extends RefCounted
## One world's objects in the rendering server, as the MultiMeshes that a KnollDraws gathers.

const Frame := preload("frame.gd")
const Models := preload("models.gd")


class Draw:
	var objects := MultiMesh.new()
	var instance := RenderingServer.instance_create()
	var origin: PackedFloat64Array

	func _init(level: Models.Level) -> void:
		objects.transform_format = MultiMesh.TRANSFORM_3D
		objects.use_colors = true
		objects.mesh = level.mesh
		RenderingServer.instance_set_base(instance, objects.get_rid())
		if level.is_cover:
			var off := RenderingServer.SHADOW_CASTING_SETTING_OFF
			RenderingServer.instance_geometry_set_cast_shadows_setting(instance, off)

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			RenderingServer.free_rid(instance)


var _frame: Frame
var _models: Models
var _scenario: RID
var _gathered := KnollDraws.new()
var _draws: Dictionary[int, Draw] = {}


func _init(frame: Frame, models: Models) -> void:
	_frame = frame
	_models = models
	var described: Array[Dictionary] = []
	for level in _models.levels:
		var box := level.mesh.get_aabb()
		described.append({
			rule = level.rule,
			near = level.near,
			far = level.far,
			triangles = level.triangles,
			center = box.get_center(),
			half = box.size / 2.0,
			shadows = int(not level.is_cover),
		})
	_gathered.open(described)


## Follows the event about a chunk that the stream gave last.
func follow(stream: KnollStream) -> void:
	_gathered.follow(stream)


## Call it after a frame's events.
func update(cameras: Array[Camera3D]) -> void:
	var in_world := []
	for camera in cameras:
		var pose := camera.get_camera_transform()
		var forward := -pose.basis.z
		in_world.append_array(Array(_frame.to_world(pose.origin)))
		in_world.append_array([forward.x, forward.y, forward.z, _half_angle_of(camera)])
	for change: Dictionary in _gathered.changes(in_world):
		var id: int = change.id
		var count: int = change.count
		if count == 0:
			_draws.erase(id)
			continue
		if not _draws.has(id):
			_draws[id] = Draw.new(_models.levels[change.level])
			RenderingServer.instance_set_scenario(_draws[id].instance, _scenario)
		var draw := _draws[id]
		var low: Vector3 = change.low
		var size: Vector3 = change.size
		draw.origin = change.origin
		draw.objects.custom_aabb = AABB(low, size)
		draw.objects.instance_count = count
		draw.objects.buffer = change.buffer
		RenderingServer.instance_set_transform(draw.instance, _frame.to_scene(draw.origin))


## Follows a change of the frame, or of where the world is drawn. An empty `scenario` hides it.
func place(scenario: RID) -> void:
	_scenario = scenario
	for draw: Draw in _draws.values():
		RenderingServer.instance_set_transform(draw.instance, _frame.to_scene(draw.origin))
		RenderingServer.instance_set_scenario(draw.instance, scenario)


## The radians from the middle of a camera's picture to its corners. An orthogonal camera sees no
## cone, and a headset's eyes do not look as its camera does, so those see all round.
static func _half_angle_of(camera: Camera3D) -> float:
	if camera.projection != Camera3D.PROJECTION_PERSPECTIVE or camera is XRCamera3D:
		return PI
	var lens := camera.get_camera_projection()
	return atan(Vector2(1.0 / lens.x.x, 1.0 / lens.y.y).length())

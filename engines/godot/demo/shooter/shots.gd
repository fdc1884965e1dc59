extends MultiMeshInstance3D
## Things that fly straight for a while, all in one draw.

## A shot's time is up.
signal ended(place: Vector3)

const MOST := 64


class Shot:
	var place: Vector3
	var velocity: Vector3
	var seconds: float


var flying: Array[Shot] = []


func _init(radius: float, color: Color) -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = Toy.new().ball(radius, Vector3.ZERO, color).mesh(true)
	multimesh.instance_count = MOST
	multimesh.visible_instance_count = 0
	cast_shadow = SHADOW_CASTING_SETTING_OFF


func _physics_process(delta: float) -> void:
	for shot: Shot in flying.duplicate():
		shot.place += shot.velocity * minf(delta, shot.seconds)
		shot.seconds -= delta
		if shot.seconds <= 0.0:
			flying.erase(shot)
			ended.emit(shot.place)
	multimesh.visible_instance_count = flying.size()
	for number in flying.size():
		multimesh.set_instance_transform(number, Transform3D(Basis.IDENTITY, flying[number].place))
		multimesh.set_instance_color(number, Color.WHITE)


func fire(from: Vector3, to: Vector3, seconds: float) -> void:
	if flying.size() == MOST:
		return
	var shot := Shot.new()
	shot.place = from
	shot.velocity = (to - from) / seconds
	shot.seconds = seconds
	flying.append(shot)


func shift(offset: Vector3) -> void:
	for shot in flying:
		shot.place -= offset

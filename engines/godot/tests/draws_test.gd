extends "suite.gd"
## The gathering of objects and chunks into few draws. It needs no display.

const RecipeSource := preload("res://addons/knoll/internal/recipe_source.gd")
const FOREST := """format = 2
kind = "endless"
height = [{type = "noise", scale = 150, amplitude = 15}]
scatter = [{name = "trees", model = "pine", min_distance = 9}]
"""
const NEAR := 40.0
const FAR := 150.0

var generator: KnollGenerator
var stream: KnollStream


func open(recipe: String) -> void:
	var source := RecipeSource.new(recipe)
	source.compile()
	generator = source.generator
	stream = KnollStream.new()
	stream.open(generator, {detail_distance = -1.0, max_error = -1.0, collision_only = 0})


## Streams round a place until all is there, and calls `take` with each event.
func stream_to(eye: Vector3, radius: float, take: Callable) -> void:
	var viewers := [{position = eye, velocity = Vector3.ZERO, radius = radius}]
	while true:
		stream.update(generator, viewers, 0.1)
		var event: Variant = stream.next()
		while event != null:
			take.call(event)
			event = stream.next()
		if stream.is_settled():
			return
		OS.delay_msec(1)


## How often the draws hold an object at each place, to the metre.
func places_in(draws: Dictionary) -> Dictionary[Vector3i, int]:
	var places: Dictionary[Vector3i, int] = {}
	for draw: Dictionary in draws.values():
		var rows: PackedFloat32Array = draw.buffer
		var origin: PackedFloat64Array = draw.origin
		var low: Vector3 = draw.low
		var size: Vector3 = draw.size
		for at in range(0, rows.size(), 16):
			var own := Vector3(rows[at + 3], rows[at + 7], rows[at + 11])
			expect(AABB(low, size).has_point(own), "it is in its draw's box")
			var place := Vector3i((own + Vector3(origin[0], origin[1], origin[2])).floor())
			places[place] = places.get(place, 0) + 1
	return places


func test_each_object_in_range_is_drawn_once_as_the_eye_moves_and_trees_are_felled() -> void:
	open(write_file("forest.toml", FOREST.to_utf8_buffer()))
	var gathered := KnollDraws.new()
	var box := {center = Vector3.ZERO, half = Vector3.ONE}
	gathered.open([box.merged({rule = 0, near = NEAR, far = FAR, triangles = 50, shadows = 1})])
	var draws := {}
	var felled := Vector3i.MAX
	for step in 40:
		var eye := Vector3(7.0 * step, 20.0, 0.0 if step < 30 else 900.0)
		stream_to(eye, 400.0, func(_event: Dictionary) -> void: gathered.follow(stream))
		for change: Dictionary in gathered.changes([eye.x, eye.y, eye.z, 0.0, 0.0, -1.0, 0.5]):
			draws[change.id] = change
			if change.count == 0:
				draws.erase(change.id)
		var places := places_in(draws)
		expect(not places.has(felled), "the felled tree has gone")
		expect(places.values().max() == 1, "none is drawn twice")
		var in_range: Array[Dictionary] = []
		for tree: Dictionary in generator.objects(eye, 2.0 * FAR, 2.0 * FAR, "trees"):
			var place: Vector3 = tree.transform.origin
			if place.distance_to(eye) > NEAR and place.distance_to(eye) < FAR:
				in_range.append(tree)
				expect(places.has(Vector3i(place.floor())), "a tree in range is drawn")
		expect(places.size() < 1.5 * in_range.size(), "few others are drawn")
		expect(draws.size() <= 2, "%d draws hold %d trees" % [draws.size(), places.size()])
		var chosen: Vector3 = in_range[-1].transform.origin
		generator.remove_object(in_range[-1].id, chosen)
		felled = Vector3i(chosen.floor())


func test_what_casts_no_shadow_is_drawn_wherever_the_eye_turns_and_little_of_it_elsewhere() -> void:
	open(write_file("forest.toml", FOREST.to_utf8_buffer()))
	var gathered := KnollDraws.new()
	var box := {center = Vector3.ZERO, half = Vector3.ONE}
	gathered.open([box.merged({rule = 0, near = 0.0, far = FAR, triangles = 50, shadows = 0})])
	var draws := {}
	for step in 60:
		var eye := Vector3(0.8 * step, 20.0, 0.0)
		var way := Vector3.FORWARD.rotated(Vector3.UP, 0.07 * step + (0.0 if step < 40 else 2.5))
		stream_to(eye, 400.0, func(_event: Dictionary) -> void: gathered.follow(stream))
		for change: Dictionary in gathered.changes([eye.x, eye.y, eye.z, way.x, way.y, way.z, 0.6]):
			draws[change.id] = change
			if change.count == 0:
				draws.erase(change.id)
		var places := places_in(draws)
		var in_range := 0
		for tree: Dictionary in generator.objects(eye, 2.0 * FAR, 2.0 * FAR, "trees"):
			var place: Vector3 = tree.transform.origin
			if place.distance_to(eye) < FAR:
				in_range += 1
				var is_seen := way.angle_to(place - eye) < 0.6
				expect(places.has(Vector3i(place.floor())) or not is_seen, "what is seen is drawn")
		expect(places.size() < 0.45 * in_range, "%d of %d are drawn" % [places.size(), in_range])


## The sum of the corners of the triangles that the shader would leave, and their number.
func corners_of(fields: Dictionary, seams: int) -> Vector4:
	var arrays: Array = fields.meshes[0]
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV]
	var origin: PackedFloat64Array = fields.origin
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var sum := Vector4.ZERO
	for at in range(0, indices.size(), 3):
		var flags := 0
		var middle := Vector3(origin[0], origin[1], origin[2])
		for index in indices.slice(at, at + 3):
			flags |= floori(uvs[index].y / 256.0)
			middle += points[index] / 3.0
		if flags & 63 & ~seams == 0:
			sum += Vector4(middle.x, middle.y, middle.z, 1.0)
	return sum


func test_a_block_of_a_volume_has_just_the_triangles_that_its_chunks_show() -> void:
	open("asteroid")
	var merger := KnollMerger.new()
	var chunks := {}
	var seams := {}
	var home: Vector3 = generator.ground(generator.info().home).position
	var take := func(event: Dictionary) -> void:
		merger.follow(stream, 0)
		chunks.get_or_add(event.id, event)
		seams[event.id] = event.seams
	stream_to(home, 160.0, take)
	expect(merger.next(1) == null, "chunks that have just changed are left alone")
	for number in 6:
		var block: Dictionary = merger.next(100)
		var wanted := Vector4.ZERO
		for id: int in block.members:
			var chunk: Dictionary = chunks[id]
			var own_seams: int = seams[id]
			wanted += corners_of(chunk, own_seams)
		var joined := corners_of(block, 63)
		expect(joined.w == wanted.w and wanted.w > 0.0, "as many triangles")
		expect(joined.distance_to(wanted) / wanted.w < 0.02, "in the same places")

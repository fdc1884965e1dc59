extends "suite.gd"
## Checks the bakes that scripts/godot-bake-tests has put into a project without the add-on.

const WORLDS: Array[String] = ["desert", "island", "planetoid", "arena", "glades", "tiled/godot"]
const FOLDER := "res://some where/"
const BALL_RADIUS := 0.25
## As in odd_names.toml.
const ODD_NAME := 'a"]\n[node name="x/../%@:.\\é'


func test_every_object_is_where_the_json_says() -> void:
	for name: String in WORLDS.slice(0, 5) + ["odd_names"]:
		var world := _open(name)
		var by_rule: Dictionary[String, Dictionary] = {}
		var objects := _objects_of(name)
		var is_right := not objects.is_empty()
		for object: Dictionary in objects:
			var rule: String = object.rule
			if not by_rule.has(rule):
				by_rule[rule] = world.call(&"get_transforms", rule)
			var found: Transform3D = by_rule[rule].get(object.id, Transform3D())
			is_right = is_right and _is_at(found, object)
		expect(is_right, "%s has its objects" % name)
		world.free()


func test_a_game_finds_its_turrets_by_group_and_by_name() -> void:
	var world := _open("desert")
	var turrets := _objects_of("desert").filter(
		func(object: Dictionary) -> bool: return object.rule == "turret"
	)
	expect(not turrets.is_empty(), "there are turrets")
	expect(get_nodes_in_group(&"turret").size() == turrets.size(), "each is in the group")
	for object: Dictionary in turrets:
		var marker: Marker3D = world.get_node("Markers/turret/turret_%s" % object.id)
		expect(_is_at(marker.global_transform, object), "a turret's marker is in its place")
		expect(marker.get_meta(&"id") == object.id, "it has its id")


func test_a_rules_name_stays_text() -> void:
	var world := _open("odd_names")
	var markers := get_nodes_in_group(ODD_NAME)
	expect(not markers.is_empty(), "the group has the very name")
	expect(markers[0].get_meta(&"rule") == ODD_NAME, "so has the marker")
	expect(world.get_node("Markers").get_child_count() == 2, "like names stay apart")


func test_no_body_falls_through_the_ground_that_is_drawn() -> void:
	for name in WORLDS:
		var world := _open(name)
		await frames(1)
		var spots := _open_spots(world, 200)
		var balls: Array[RigidBody3D] = []
		for spot in spots:
			balls.append(_ball_toward(spot, world))
		await frames(40)
		var fallen := 0
		for number in balls.size():
			var height := (balls[number].position - spots[number][0]).dot(spots[number][1])
			fallen += int(height < -BALL_RADIUS)
		expect(spots.size() == 200 and fallen == 0, "%d fall through %s" % [fallen, name])
		world.free()


func test_trees_are_solid_and_tussocks_are_not() -> void:
	var world := _open("glades")
	await frames(1)
	for pair: Array in [["old oaks", true], ["tussocks", false]]:
		var places: Dictionary = world.call(&"get_transforms", pair[0])
		var rule := world.get_node("Objects/%s" % pair[0])
		var solid := 0
		for place: Transform3D in places.values():
			for hit in _overlaps(place * Vector3(0.0, 0.5, 0.0)):
				var body: Node = hit.collider
				if body.get_parent() == rule:
					solid += 1
					break
		expect(solid == (places.size() if pair[1] else 0) and places, "%s collide or not" % pair[0])


func test_tiles_share_one_sun_and_have_their_materials() -> void:
	var world := _open("tiled/godot")
	await frames(2)
	await process_frame
	expect(world.find_children("", "DirectionalLight3D", true, false).size() == 1, "one sun")
	var pieces := world.find_children("Ground*", "MeshInstance3D", true, false)
	expect(pieces.size() == 4, "there are four tiles")
	for piece: MeshInstance3D in pieces:
		expect(piece.material_override is ShaderMaterial, "a tile has the ground's material")


func _open(name: String) -> Node3D:
	var scene: PackedScene = load(FOLDER + name + "/world.tscn")
	var world: Node3D = scene.instantiate()
	stage.add_child(world)
	return world


func _objects_of(name: String) -> Array:
	var file: JSON = load(FOLDER + name + "/objects.json")
	return file.data.objects


func _is_at(transform: Transform3D, object: Dictionary) -> bool:
	var lists: Array = object.position + object.rotation + [object.scale]
	var own := PackedFloat32Array(lists)
	var corner := Vector3(1.0, 2.0, 3.0)
	var turned := Quaternion(own[3], own[4], own[5], own[6]) * (corner * own[7])
	return (transform * corner).distance_to(Vector3(own[0], own[1], own[2]) + turned) < 0.01


## The middles and the normals of some of the ground's triangles, with room for a ball over each.
func _open_spots(world: Node3D, count: int) -> Array[PackedVector3Array]:
	var surfaces: Array[Array] = []
	for piece: MeshInstance3D in world.find_children("Ground*", "MeshInstance3D", true, false):
		if piece.get_parent().name == &"Ground":
			surfaces.append(piece.mesh.surface_get_arrays(0))
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var spots: Array[PackedVector3Array] = []
	for attempt in 20 * count:
		var arrays := surfaces[attempt % surfaces.size()]
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
		var at := snappedi(random.randi_range(0, indices.size() - 3), 3)
		var corners := [0, 1, 2].map(func(k: int) -> Vector3: return vertices[indices[at + k]])
		var points := PackedVector3Array(corners)
		var normal := Plane(points[0], points[1], points[2]).normal
		var middle := (points[0] + points[1] + points[2]) / 3.0
		if spots.size() < count and _overlaps(middle + normal).is_empty():
			spots.append(PackedVector3Array([middle, normal]))
	return spots


func _overlaps(point: Vector3) -> Array[Dictionary]:
	var query := PhysicsShapeQueryParameters3D.new()
	var sphere := SphereShape3D.new()
	query.shape = sphere
	query.transform.origin = point
	return stage.get_world_3d().direct_space_state.intersect_shape(query)


## It is pushed straight at its spot, so it has no slope to roll down.
func _ball_toward(spot: PackedVector3Array, parent: Node3D) -> RigidBody3D:
	var sphere := SphereShape3D.new()
	sphere.radius = BALL_RADIUS
	var ball := RigidBody3D.new()
	ball.shape_owner_add_shape(ball.create_shape_owner(ball), sphere)
	ball.collision_layer = 0
	ball.lock_rotation = true
	ball.gravity_scale = 0.0
	ball.constant_force = -15.0 * spot[1]
	ball.position = spot[0] + spot[1]
	parent.add_child(ball)
	return ball

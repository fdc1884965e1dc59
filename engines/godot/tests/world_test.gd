extends "worlds.gd"
## A KnollWorld as a game uses it. It needs no display.


func drop_bodies(world: KnollWorld, around: Vector3) -> Array[RigidBody3D]:
	var up := world.get_up(around)
	var aside := Basis.looking_at(up, Vector3(0.3, 0.5, 0.8))
	var ball := SphereShape3D.new()
	ball.radius = 0.3
	var bodies: Array[RigidBody3D] = []
	for number in 200:
		var offset := Vector2.from_angle(2.4 * number) * sqrt(number)
		var ground := world.get_ground(around + up * 3.0 + aside * Vector3(offset.x, offset.y, 0.0))
		var body := RigidBody3D.new()
		var shape := CollisionShape3D.new()
		shape.shape = ball
		body.add_child(shape)
		body.position = ground.position + ground.normal * 0.6
		body.gravity_scale = 0.0
		body.constant_force = world.get_gravity(body.position)
		body.lock_rotation = true
		stage.add_child(body)
		bodies.append(body)
	return bodies


func expect_none_falls_through(world: KnollWorld, around: Vector3, what: String) -> void:
	var bodies := drop_bodies(world, around)
	await frames(90)
	var fallen := 0
	for body in bodies:
		var ground := world.get_ground(body.position)
		fallen += int((body.position - ground.position).dot(ground.normal) < -0.3)
		body.free()
	expect(fallen == 0, "%d bodies fell through %s" % [fallen, what])


func test_no_body_falls_through_any_kind_on_the_first_frame_or_after_a_dig() -> void:
	for preset: String in ["desert", "island", "skirmish", "planetoid", "asteroid"]:
		var world := add_world(preset)
		var home := world.get_home()
		camera().position = home + world.get_up(home) * 5.0
		await expect_none_falls_through(world, home, preset)
		world.dig(home, 5.0)
		await expect_none_falls_through(world, home, preset + " after a dig")
		camera().free()
		world.free()


func test_ground_collides_under_a_high_camera_and_along_the_edges_of_chunks() -> void:
	var world := add_world("desert")
	var misses := 0
	for step in 40:
		camera().position = Vector3(128.0, 300.0, -1200.0 - 9.0 * step)
		await frames(2)
		for metre in 9:
			var above := camera().position + Vector3.FORWARD * metre
			var ground := world.get_ground(above).position
			misses += int(physics_hit(above, ground + Vector3.DOWN * 9.0).y < ground.y - 1.0)
			misses += int(physics_hit(above, ground + Vector3.DOWN * 9.0) == Vector3.INF)
	expect(misses == 0, "%d rays went through" % misses)


func test_the_world_has_the_hash_of_the_command_line() -> void:
	var recorded := FileAccess.get_file_as_string(OS.get_environment("KNOLL_HASHES"))
	var world := add_world("desert", {collision_distance = 0.0})
	expect(recorded.contains(world.get_hash() + " desert\n"), "the hash is the recorded one")
	var first := world.get_fingerprint()
	world.seed = 'a "b" \\ é'
	world.reload()
	expect(world.get_faults().is_empty() and world.get_fingerprint() != first, "any text is a seed")


func test_physics_meets_the_ground_a_crater_and_a_tree_where_the_queries_say() -> void:
	var world := add_world(write(HILLS), {position = Vector3(500, -20, 30)})
	camera().position = Vector3(500, 0, 30)
	await frames(2)
	var ground := world.get_ground(Vector3(510, 0, 41)).position
	var above := ground + Vector3.UP * 3.0
	expect(physics_hit(above, ground + Vector3.DOWN).distance_to(ground) < 0.01, "the ground")
	var report := world.dig(ground, 4.0)
	var half_a_ball := 2.0 / 3.0 * PI * 64.0
	expect(absf(report.removed["sand"] / half_a_ball - 1.0) < 0.25, "half a ball is dug")
	await until(world.is_settled, "it settles")
	expect(absf(physics_hit(above, ground + Vector3.DOWN * 9).y - ground.y + 4.0) < 0.3, "a crater")
	var tree := world.get_objects(camera().position, Vector2(80, 80), "trees")[0]
	var trunk := tree.transform.origin + Vector3.UP
	expect(physics_hit(trunk + Vector3.LEFT * 3, trunk).distance_to(trunk) < 1.0, "a trunk")
	world.remove_object(tree)
	await until(world.is_settled, "it settles")
	expect(physics_hit(trunk + Vector3.LEFT * 3, trunk) == Vector3.INF, "the trunk has gone")


func test_a_rules_scene_is_spawned_once_for_each_object_and_freed_when_it_leaves() -> void:
	var turret := PackedScene.new()
	var model := Node3D.new()
	turret.pack(model)
	model.free()
	var scenes: Dictionary[String, PackedScene] = {"turret": turret}
	var world := add_world(write(HILLS), {scenes = scenes})
	var here := {}
	world.object_entered.connect(
		func(object: KnollObject) -> void:
			expect(not here.has(object.id), "it enters once")
			expect(object.node.global_transform.is_equal_approx(object.transform), "its place")
			here[object.id] = object
	)
	world.object_exited.connect(func(object: KnollObject) -> void: here.erase(object.id))
	await until(world.is_settled, "it settles")
	var near := world.get_objects(Vector3.ZERO, Vector2(600, 600), "turret").filter(
		func(object: KnollObject) -> bool: return object.transform.origin.length() < 250.0
	)
	expect(near.size() > 5 and here.size() == near.size(), "all in range are there")
	var first: KnollObject = here.values()[0]
	camera().position.x = 5000.0
	await until(world.is_settled, "it settles")
	await frames(2)
	expect(not here.has(first.id) and not is_instance_valid(first.node), "it has left")


func test_a_changed_file_reloads_and_a_fault_has_its_line_and_keeps_the_old_world() -> void:
	var world := add_world(write(HILLS))
	await until(world.is_settled, "it settles")
	var tree := world.get_objects(Vector3.ZERO, Vector2(99, 99), "trees")[0]
	world.remove_object(tree)
	var before := world.get_fingerprint()
	write(HILLS.replace("count = 4", "count = 5"))
	await until(func() -> bool: return world.get_fingerprint() != before, "it reloads")
	await until(world.is_settled, "it settles")
	expect(world.get_objects(tree.transform.origin, Vector2.ONE, "trees").is_empty(), "edits stay")
	write(HILLS.replace("amplitude", "amplitud"))
	Engine.print_error_messages = false
	world.reload()
	Engine.print_error_messages = true
	expect(world.get_faults()[0].begins_with("user://world.toml:3: "), "the fault has its line")
	expect(world.is_open(), "the old world stays")


func test_saves_and_messages_carry_edits_and_bad_ones_are_refused() -> void:
	var server := add_world(write(HILLS), {collision_distance = 0.0})
	var player := add_world(write(HILLS), {collision_distance = 0.0})
	player.set_player(1)
	var place := player.get_ground(Vector3(20, 0, 20)).position
	player.dig(place, 3.0)
	player.paint(place, 6.0, "rock")
	expect(player.get_edits_info() == {ordered = 0, pending = 2, held = 0, player = 1}, "unsent")
	expect(server.apply_edits(1, player.take_edit_message()) == "", "the server takes it")
	expect(player.apply_edits(0, server.take_edit_message()) == "", "the player takes it")
	expect(player.get_edits_info() == {ordered = 2, pending = 0, held = 0, player = 1}, "ordered")
	expect(server.get_ground(place).material == "rock", "the paint has arrived")
	expect(server.get_ground(place).position == player.get_ground(place).position, "the same pit")
	expect(server.apply_edits(1, PackedByteArray([1, 2, 3])) != "", "a bad message")
	var later := add_world(write(HILLS), {collision_distance = 0.0})
	expect(later.load_edits(server.save_edits().slice(0, 30)) != "", "half a save")
	expect(later.load_edits(server.save_edits()) == "", "a save")
	expect(later.get_ground(place).position.y < place.y - 2.0, "the pit has been loaded")


func test_a_player_keeps_its_number_in_a_new_world() -> void:
	var server := add_world(write(HILLS), {collision_distance = 0.0, seed = "2"})
	var player := add_world(write(HILLS), {collision_distance = 0.0})
	player.set_player(3)
	player.dig(player.get_home(), 3.0)
	player.take_edit_message()
	player.seed = "2"
	await player.opened
	var place := player.get_home()
	player.dig(place, 3.0)
	expect(server.apply_edits(3, player.take_edit_message()) == "", "the server takes it")
	expect(server.get_home().y < place.y - 2.0, "the pit has arrived")


func test_detail_collision_and_watched_rules_can_change_while_it_runs() -> void:
	var world := add_world(write(HILLS), {collision_distance = 0.0, watched_rules = ["turret"]})
	var here := {}
	world.object_entered.connect(
		func(object: KnollObject) -> void:
			expect(not here.has(object.id), "it enters once")
			here[object.id] = object
	)
	world.object_exited.connect(func(object: KnollObject) -> void: here.erase(object.id))
	await until(world.is_settled, "it settles")
	var count := here.size()
	world.collision_distance = 50.0
	world.max_error = 0.2
	await until(world.is_settled, "it settles")
	expect(count > 5 and here.size() == count, "the same turrets")
	expect(physics_hit(Vector3(3, 99, 3), Vector3(3, -99, 3)) != Vector3.INF, "it collides")
	world.watched_rules = []
	await until(world.is_settled, "it settles")
	expect(here.is_empty(), "no turret is watched")


func test_an_endless_worlds_rivers_flow_along_their_lines() -> void:
	var world := add_world("alpine", {collision_distance = 0.0})
	var along := 0.0
	for water in world.get_waters(Vector3.ZERO, Vector2(3000, 3000)):
		var river: PackedVector3Array = water.points
		var middle := river.size() >> 1
		if middle > 0 and not water.is_lake:
			along += world.get_flow(river[middle]).dot(river[middle] - river[middle - 1])
	expect(along > 0.0, "the water runs downstream")


func test_a_drawn_river_and_a_lake_are_found_where_they_are_in_the_scene() -> void:
	var drawn := """
rivers.drawn = [{points = [[200, 0], [200, 90]], width = 8}]
lakes.drawn = [{position = [0, 0], radius = 30, level = -3}]
"""
	var world := add_world(write(HILLS + drawn), {collision_distance = 0.0})
	world.shift_origin(Vector3(64, 0, 0))
	var waters := world.get_waters(Vector3.ZERO, Vector2(600, 600))
	var kinds := PackedStringArray()
	for water in waters:
		var points: PackedVector3Array = water.points
		var widths: PackedFloat64Array = water.widths
		expect(points.size() == widths.size(), "each point has a width")
		var middle := points.size() >> 1
		if not water.is_lake:
			kinds.append("river")
			expect(absf(points[middle].x - 136.0) < 4.0, "the river is where it was drawn")
			expect(absf(widths[middle] - 8.0) < 1.0, "and as wide")
		elif points[middle].distance_to(Vector3(-64, -3, 0)) < 40.0:
			kinds.append("lake")
			expect(absf(points[middle].y + 3.0) < 0.01, "the shore is at the lake's level")
		else:
			kinds.append("pond")
	kinds.sort()
	expect(", ".join(kinds) == "lake, pond, river", "the lake, and the river with its pond")


func test_a_field_is_sampled_at_a_place_of_the_scene_without_edits() -> void:
	var ore := 'fields.ore = [{type = "gradient", from = [0, 0], to = [100, 0], amplitude = 1}]'
	var world := add_world(write(HILLS + ore), {collision_distance = 0.0})
	world.shift_origin(Vector3(64, 0, 0))
	expect(absf(world.sample("ore", Vector3(11, 0, 0)) - 0.75) < 0.001, "three quarters along")
	var place := world.get_ground(Vector3(6, 0, 8)).position
	world.dig(place, 3.0)
	expect(absf(world.sample("height", place) - place.y) < 0.01, "the recipe's own height")


func test_a_world_tells_the_biome_at_a_point() -> void:
	var bog := '\n[[biomes]]\nname = "bog"\n[[zones.bog]]\npoints = [[0, 0]]\n'
	var world := add_world(write(HILLS + bog), {collision_distance = 0.0})
	expect(world.get_biome_names() == PackedStringArray(["bog"]), "it has one biome")
	expect(world.get_biome(Vector3.ZERO) == "bog", "it lies where it is painted")
	expect(world.get_biome(Vector3(500, 0, 0)).is_empty(), "and nowhere else")


func test_a_shifted_origin_keeps_millimetres_far_out() -> void:
	var world := add_world(write(HILLS))
	var before := world.get_ground(Vector3(70, 0, 9)).altitude
	world.shift_origin(Vector3(64, 0, 0))
	expect(world.get_ground(Vector3(6, 0, 9)).altitude == before, "the same ground")
	world.shift_origin(Vector3(1 << 26, 0, 0))
	await frames(2)
	var ground := world.get_ground(Vector3(6, 0, 9)).position
	var hit := physics_hit(ground + Vector3.UP * 0.5, ground + Vector3.DOWN)
	expect(hit.distance_to(ground) < 0.005, "physics has followed")


func test_an_empty_scene_gets_a_camera_a_sun_and_a_sky_and_saves_none_of_them() -> void:
	var world := KnollWorld.new()
	stage.add_child(world)
	world.owner = stage
	await frames(3)
	expect(root.get_camera_3d() is KnollFlyCamera, "a camera")
	expect(root.find_children("", "DirectionalLight3D", true, false).size() == 1, "a sun")
	expect(stage.get_world_3d().environment != null, "a sky")
	var saved := PackedScene.new()
	saved.pack(stage)
	expect(saved.get_state().get_node_count() == 2, "only the world is saved")


func test_a_scenes_own_sun_and_sky_are_left_alone() -> void:
	var own := WorldEnvironment.new()
	own.environment = Environment.new()
	add_world(write(HILLS), {collision_distance = 0.0})
	stage.add_child(own)
	stage.add_child(DirectionalLight3D.new())
	await frames(3)
	expect(root.find_children("", "DirectionalLight3D", true, false).size() == 1, "one sun")
	expect(stage.get_world_3d().environment == own.environment, "its own sky")


func test_the_worlds_sun_and_sky_give_way_to_later_ones_and_return_when_those_go() -> void:
	add_world(write(HILLS), {collision_distance = 0.0})
	add_world(write(HILLS), {collision_distance = 0.0})
	await frames(3)
	var suns := root.find_children.bind("", "DirectionalLight3D", true, false)
	expect(suns.call().size() == 1, "two worlds share a sun")
	var sun := DirectionalLight3D.new()
	var own := WorldEnvironment.new()
	own.environment = Environment.new()
	stage.add_child(sun)
	stage.add_child(own)
	await frames(3)
	expect(suns.call() == [sun], "only the scene's sun")
	expect(stage.get_world_3d().environment == own.environment, "the scene's sky")
	sun.free()
	own.free()
	await frames(3)
	expect(suns.call().size() == 1 and stage.get_world_3d().environment != null, "they are back")

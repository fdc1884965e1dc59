extends "worlds.gd"
## A KnollWorld among a game's other nodes, as they come, go and make mistakes. It needs no display.


func crate() -> RigidBody3D:
	var body := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.position.y = 0.6
	body.add_child(shape)
	shape.owner = body
	body.lock_rotation = true
	return body


func scene_of(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene


func objects_of(world: KnollWorld) -> Dictionary[int, KnollObject]:
	var here: Dictionary[int, KnollObject] = {}
	world.object_entered.connect(func(object: KnollObject) -> void: here[object.id] = object)
	world.object_exited.connect(func(object: KnollObject) -> void: here.erase(object.id))
	return here


## It must come first: a library that is linked wrongly aborts only at a program's first exception.
func test_a_recipe_that_is_not_toml_gives_a_fault_and_calls_give_empty_results() -> void:
	Engine.print_error_messages = false
	var world := add_world(write(HILLS + "zzz\n"))
	expect(world.get_faults()[0].begins_with("user://world.toml:7: "), "the fault has its line")
	expect(world.get_ground(Vector3.ZERO) == null, "no ground")
	expect(world.dig(world.get_home(), 2.0) == null, "no report")
	expect(world.load_edits(PackedByteArray([1])) != "", "the edits are refused")
	expect(world.get_objects(Vector3.ZERO, Vector2.ONE).is_empty(), "no objects")
	world.recipe = write(HILLS)
	world.meshes["tres"] = BoxMesh.new()
	world.reload()
	expect(world.get_faults()[0].contains("no rule 'tres'"), "a misspelt rule is named")
	expect(world.get_ground(Vector3(NAN, 0, 0)) == null, "no ground at no place")
	expect(world.draw_map(Vector3.ZERO, Vector2.ZERO, Vector2i.ONE) == null, "no map of all")
	expect(not world.clear_cell(world.get_cell(Vector3.ZERO)), "no cell")
	Engine.print_error_messages = true


func test_a_sleeping_crate_falls_into_a_new_crater() -> void:
	var world := add_world(write(HILLS.replace("amplitude = 15", "amplitude = 0.1")))
	var body := crate()
	body.position = world.get_home()
	stage.add_child(body)
	await until(func() -> bool: return body.sleeping, "it falls asleep")
	var top := body.position.y
	world.dig(body.position, 6.0)
	await frames(120)
	expect(body.position.y < top - 4.0, "it has fallen")


func test_spawned_bodies_wait_for_ground_and_outlast_a_change_of_detail() -> void:
	var world := add_world(write(HILLS))
	var here := objects_of(world)
	world.scenes["turret"] = scene_of(crate())
	await until(world.is_settled, "it settles")
	var nodes := here.values().map(func(object: KnollObject) -> Node: return object.node)
	world.max_error = 0.1
	await until(world.is_settled, "it settles")
	expect(nodes.size() > 5, "there are turrets")
	for object: KnollObject in here.values():
		expect(nodes.has(object.node), "it is the same node")
	for step in 120:
		camera().position.x += 1.0
		await physics_frame
	var some_run := func() -> bool:
		var awake := 0
		for object: KnollObject in here.values():
			awake += int(object.node.can_process())
		return awake > 0 and awake < here.size()
	await until(some_run, "the near ones run, and the far ones wait")
	for object: KnollObject in here.values():
		expect(object.node.position.y > object.transform.origin.y - 1.0, "none has fallen")


func test_the_arenas_home_is_on_its_floor() -> void:
	var world := add_world("arena", {collision_distance = 0.0})
	expect(world.get_ground(world.get_home() + Vector3.UP).normal.y > 0.5, "it faces up")


func test_the_flying_camera_gives_way_and_split_views_each_get_ground() -> void:
	var world := KnollWorld.new()
	world.recipe = write(HILLS)
	stage.add_child(world)
	await frames(3)
	for x: float in [-3000.0, 3000.0]:
		var view := SubViewport.new()
		var eye := Camera3D.new()
		eye.position.x = x
		eye.far = 200.0
		view.add_child(eye)
		stage.add_child(view)
	await frames(3)
	expect(root.get_camera_3d() == null, "the flying camera has gone")
	for x: float in [-3000.0, 3000.0]:
		expect(physics_hit(Vector3(x, 99, 3), Vector3(x, -99, 3)) != Vector3.INF, "ground")


func test_a_save_goes_to_the_seed_just_set_and_edits_return_with_their_ground() -> void:
	var world := add_world(write(HILLS), {collision_distance = 0.0, seed = "7"})
	var place := world.get_home()
	world.dig(place, 4.0)
	var save := world.save_edits()
	Engine.print_error_messages = false
	world.seed = "8"
	await world.opened
	Engine.print_error_messages = true
	expect(world.get_faults()[0].begins_with("The edits do not fit"), "a warning")
	world.seed = "7"
	await world.opened
	expect(world.get_home().y < place.y - 3.0, "the pit is back")
	var other := add_world(write(HILLS), {collision_distance = 0.0})
	other.seed = "7"
	expect(other.load_edits(save) == "", "the save is taken")
	expect(other.get_home().y < place.y - 3.0, "it has the pit")


func test_queries_and_objects_follow_a_moved_node_at_once() -> void:
	var world := add_world(write(HILLS), {collision_distance = 0.0, watched_rules = ["turret"]})
	var here := objects_of(world)
	await until(world.is_settled, "it settles")
	var turret: KnollObject = here.values()[0]
	var tree := world.get_objects(Vector3.ZERO, Vector2(99, 99), "trees")[0]
	var before := [world.get_home(), turret.transform.origin]
	world.position.x = 50.0
	expect(world.get_home().is_equal_approx(before[0] + Vector3(50, 0, 0) as Vector3), "the home")
	expect(turret.transform.origin.distance_to(before[1] as Vector3) > 49.9, "the turret")
	world.remove_object(tree)
	var there := tree.transform.origin + world.position
	expect(world.get_objects(there, Vector2.ONE, "trees").is_empty(), "the tree has gone")


func test_a_paused_game_still_loads() -> void:
	paused = true
	var world := add_world(write(HILLS), {open_in_background = true})
	await until(world.is_settled, "it settles")
	paused = false

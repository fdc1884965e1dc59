extends "suite.gd"
## Plays each game by scripted input. With KNOLL_SHOTS set to a folder, it saves pictures there.


func start(name: String) -> Game:
	var game: Game = load("res://%s/%s.tscn" % [name, name]).instantiate()
	root.disable_3d = true
	stage.add_child(game)
	if name != "shooter":
		await until(game.world.is_settled, "it settles")
	return game


func picture(game: Game, name: String) -> void:
	if not OS.has_environment("KNOLL_SHOTS"):
		return
	game.world.process_mode = Node.PROCESS_MODE_ALWAYS
	paused = true
	await until(game.world.is_settled, "it settles")
	root.disable_3d = false
	for label: Label in [game.status, game.help]:
		label.visible = not label.text.is_empty()
	for frame in 3:
		await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(OS.get_environment("KNOLL_SHOTS") + name + ".png")
	var draws := Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)
	var triangles := Performance.get_monitor(Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME)
	print("%s: %d draws, %d triangles" % [name, draws, triangles])
	root.disable_3d = true
	paused = false


## Holds one of two actions, by the sign of an amount that is not near 0.
func lean(amount: float, negative: StringName, positive: StringName) -> void:
	hold(negative, amount < -0.04)
	hold(positive, amount > 0.04)


func hold(action: StringName, is_down: bool) -> void:
	if is_down:
		Input.action_press(action)
	else:
		Input.action_release(action)


func release_all() -> void:
	for action in Game.KEYS:
		Input.action_release(action)


func click(button: MouseButton, pixel: Vector2, is_down: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.position = pixel
	event.pressed = is_down
	root.push_input(event, true)


## Walks toward the next beacon, and sidesteps and jumps where something is in the way.
func walk(walker: Walker, beacons: Beacons, frame: int) -> void:
	var way := walker.to_local(beacons.places[beacons.next])
	var is_stuck := walker.get_real_velocity().slide(walker.up_direction).length() < 3.0
	lean(atan2(way.x, -way.z), &"turn_left", &"turn_right")
	hold(&"forward", true)
	hold(&"act", is_stuck)
	if is_stuck or frame % 60 == 0:
		hold(&"right", is_stuck)


func test_the_shooter_destroys_turrets_leaves_craters_and_flies_on_past_its_origin() -> void:
	var game := await start("shooter")
	var plane: Node3D = game.get(&"plane")
	var seen := {}
	game.world.object_entered.connect(func(object: KnollObject) -> void: seen[object.id] = object)
	var touch := InputEventScreenTouch.new()
	touch.pressed = true
	var best := 0
	var has_moved_a_tank := false
	for frame in 2300:
		touch.position = Vector2(202.0 + 60.0 * sin(frame / 40.0), 500.0)
		root.push_input(touch, true)
		await physics_frame
		# Frames are not held to real time here, so the streamer's thread is given some.
		OS.delay_msec(2)
		var score: int = game.get(&"score")
		best = maxi(best, score)
		for object: KnollObject in seen.values() if frame % 100 == 0 else []:
			if object.rule == "tank" and is_instance_valid(object.node):
				var driven := object.node.global_position.distance_to(object.transform.origin)
				has_moved_a_tank = has_moved_a_tank or driven > 15.0
		if frame == 700:
			await picture(game, "shooter")
	expect(best >= 30, "shells hit")
	expect(has_moved_a_tank, "tanks drive")
	expect(plane.position.z > -400.0, "the origin has followed")
	expect(game.world.save_edits().size() > 3000, "the craters are edits")


func test_the_walk_leads_from_the_village_to_the_river_and_up_it() -> void:
	var game := await start("river_walk")
	var walker: Walker = game.get(&"walker")
	var beacons: Beacons = game.get(&"beacons")
	await picture(game, "village")
	for frame in 9000:
		if beacons.next == 2:
			break
		walk(walker, beacons, frame)
		await physics_frame
	release_all()
	expect(beacons.next == 2, "two beacons are reached: " + game.status.text)
	await picture(game, "river")


func test_the_ship_drills_to_the_beacon_in_the_rock() -> void:
	var game := await start("drill")
	var ship: CharacterBody3D = game.get(&"ship")
	var beacons: Beacons = game.get(&"beacons")
	await picture(game, "cities")
	for frame in 6000:
		if beacons.next == 3:
			break
		var way := ship.to_local(beacons.places[beacons.next]).normalized()
		lean(atan2(way.x, -way.z), &"left", &"right")
		lean(way.y, &"sink", &"rise")
		hold(&"forward", way.z < -0.8)
		var rock := game.world.cast_ray(ship.position, -ship.basis.z, 30.0)
		hold(&"act", rock != null or ship.is_on_wall())
		await physics_frame
		OS.delay_msec(2 if Input.is_action_pressed(&"act") else 0)
	release_all()
	expect(beacons.next == 3, "three beacons are reached: " + game.status.text)
	expect(game.get(&"drilled") > 5000.0, "it has drilled a tunnel")
	await picture(game, "tunnel")


func test_selected_units_cut_their_way_into_the_forest() -> void:
	var game := await start("skirmish")
	var camera: Camera3D = game.get(&"camera")
	var units: Array = game.get(&"units")
	var first: Node3D = units[0]
	var cell := game.world.get_cell(first.position)
	var way := Vector2i.RIGHT if cell.x < 100 else Vector2i.LEFT
	while game.world.read_cells(Rect2i(cell, Vector2i.ONE).grow(1)).count(1) < 9:
		cell += way
	var middle := (Vector2(cell) + Vector2(0.5, 0.5)) * game.world.get_cell_size()
	var goal := game.world.get_ground(Vector3(middle.x, 0.0, middle.y)).position
	click(MOUSE_BUTTON_LEFT, Vector2.ZERO, true)
	click(MOUSE_BUTTON_LEFT, root.get_visible_rect().size, false)
	while absf(camera.position.x - goal.x) > 10.0:
		lean(goal.x - camera.position.x, &"left", &"right")
		await process_frame
	release_all()
	click(MOUSE_BUTTON_RIGHT, camera.unproject_position(goal), true)
	await until(func() -> bool: return first.position.distance_to(goal) < 3.0, "they arrive")
	expect(game.get(&"trees_cut") >= 2, "trees have been cut")
	expect(game.world.read_cells(Rect2i(cell, Vector2i.ONE))[0] == 0, "the cell is open")
	await picture(game, "skirmish")


func test_the_lander_comes_down_from_orbit_and_its_pilot_walks_on() -> void:
	var game := await start("orbit")
	var beacons: Beacons = game.get(&"beacons")
	await picture(game, "orbit")
	hold(&"sink", true)
	await until(func() -> bool: return game.get(&"walker") != null, "it lands")
	release_all()
	var walker: Walker = game.get(&"walker")
	await picture(game, "landfall")
	var first_up := walker.global_basis.y
	for frame in 2400:
		walk(walker, beacons, frame)
		await physics_frame
	release_all()
	expect(walker.global_basis.y.angle_to(first_up) > 0.25, "up has turned with the planet")
	var ground := game.world.get_ground(walker.position)
	expect((walker.position - ground.position).dot(walker.global_basis.y) > -0.3, "on the ground")


## A car of Godot's own, with four wheels on springs. It faces +Z.
func car() -> VehicleBody3D:
	var body := VehicleBody3D.new()
	body.mass = 900.0
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	var shape := CollisionShape3D.new()
	var box := BoxShape3D.new()
	box.size = Vector3(1.5, 0.6, 3.0)
	shape.shape = box
	shape.position.y = 0.6
	body.add_child(shape)
	for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(-1, 1), Vector2(1, 1)]:
		var wheel := VehicleWheel3D.new()
		wheel.position = Vector3(0.75 * corner.x, 0.1, 1.1 * corner.y)
		wheel.wheel_radius = 0.4
		wheel.suspension_stiffness = 50.0
		wheel.damping_compression = 2.0
		wheel.damping_relaxation = 2.5
		wheel.use_as_traction = true
		wheel.use_as_steering = corner.y > 0.0
		body.add_child(wheel)
	var eye := Camera3D.new()
	eye.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0.0, 3.0, -8.0))
	eye.far = 300.0 if DisplayServer.get_name() == "headless" else 4000.0
	body.add_child(eye)
	return body


func is_over_water(world: KnollWorld, point: Vector3) -> bool:
	var ground := world.get_ground(point)
	return ground.water_depth > 0.0 and point.y > ground.altitude + ground.water_depth


## The shortest route with a bridge from a village near the origin to one of its neighbours.
func bridged_route(world: KnollWorld) -> PackedVector3Array:
	var best := PackedVector3Array()
	for town in world.get_settlements(Vector3.ZERO, 4):
		var from: Vector3 = town.position
		for other: Dictionary in world.get_settlements(from, 3).slice(1):
			if town.name != "village" or other.name != "village":
				continue
			var to: Vector3 = other.position
			var route := world.get_route(from, to)
			var is_shorter := best.is_empty() or route.size() < best.size()
			var is_bridged := func(point: Vector3) -> bool: return is_over_water(world, point)
			if is_shorter and Array(route).any(is_bridged):
				best = route
	return best


func test_a_car_drives_from_one_village_of_the_continent_to_the_next_over_a_bridge() -> void:
	var game := Game.new()
	var world := KnollWorld.new()
	world.name = "World"
	world.recipe = "continent"
	game.add_child(world)
	root.disable_3d = true
	stage.add_child(game)
	var route := bridged_route(world)
	expect(route.size() > 100, "two villages have a bridge between them")
	var body := car()
	body.transform = Transform3D(Basis.looking_at(route[0] - route[2]), route[0] + Vector3.UP)
	body.freeze = true
	game.add_child(body)
	await until(world.is_settled, "it settles")
	body.freeze = false
	await picture(game, "drive_start")
	var next := 1
	var bridged := 0
	var furthest := 0.0
	for frame in 60 * route.size():
		while next + 1 < route.size() and body.position.distance_to(route[next]) < 6.0:
			next += 1
		var way := body.to_local(route[next])
		body.steering = clampf(1.3 * atan2(way.x, way.z), -0.7, 0.7)
		var bend := body.to_local(route[mini(next + 4, route.size() - 1)])
		var speed := 14.0 / (1.0 + 6.0 * absf(atan2(bend.x, bend.z)))
		body.engine_force = clampf(600.0 * (speed - body.linear_velocity.length()), 0.0, 1500.0)
		body.brake = 30.0 if body.linear_velocity.length() > speed + 1.0 else 0.0
		await physics_frame
		if frame % 60 == 0:
			# The test runs faster than real time, so it lets the other threads catch up.
			PhysicsServer3D.set_active(false)
			await until(world.is_settled, "the ground keeps up")
			PhysicsServer3D.set_active(true)
		bridged += int(is_over_water(world, body.position))
		furthest = maxf(furthest, way.length())
		if body.position.distance_to(route[-1]) < 7.0 or furthest > 20.0:
			break
	expect(body.position.distance_to(route[-1]) < 7.0, "it arrives, and not at point %d" % next)
	expect(furthest < 12.0, "it keeps to the road")
	expect(bridged > 5, "it crosses the water on the bridge")
	await picture(game, "drive_end")


func test_the_level_of_the_tutorial_is_walked_by_road_over_its_bridge_to_its_castle() -> void:
	var game := Game.new()
	var world := KnollWorld.new()
	world.name = "World"
	world.recipe = OS.get_environment("KNOLL_LEVEL")
	game.add_child(world)
	root.disable_3d = true
	stage.add_child(game)
	var everywhere := Vector2(4096, 4096)
	var castle := world.get_objects(world.get_home(), everywhere, "castle")[0].transform.origin
	var roads := world.get_roads(castle, Vector2(120, 120))
	expect(roads.size() == 1, "one road leads to the castle")
	var line: PackedVector3Array = roads[0].points
	if line[0].distance_to(castle) < line[-1].distance_to(castle):
		line.reverse()
	var walker := Walker.new(world)
	game.add_child(walker)
	walker.stand_on(line[0], line[1] - line[0])
	await until(world.is_settled, "it settles")
	await picture(game, "level_start")
	var next := 1
	var bridged := 0
	hold(&"forward", true)
	for frame in 60 * line.size():
		var way := walker.to_local(line[next])
		lean(atan2(way.x, -way.z), &"turn_left", &"turn_right")
		await physics_frame
		var ground := world.get_ground(walker.position)
		if ground.water_depth > 0.0 and walker.position.y > ground.altitude + ground.water_depth:
			bridged += 1
			if bridged == 1:
				await picture(game, "level_bridge")
		if way.length() < 5.0:
			next += 1
		if next == line.size() or walker.position.distance_to(castle) < 45.0:
			break
	release_all()
	expect(walker.position.distance_to(castle) < 50.0, "it arrives, and not at point %d" % next)
	expect(bridged > 5, "it crosses the river on the bridge")
	await picture(game, "level_castle")

extends SceneTree
## Flies the shooter for a minute of real time with a finger down, and prints the add-on's time on
## the main thread in each frame. Nothing is drawn, since a software driver would take both cores.

const FRAMES := 3600
const STEP := 1.0 / 60.0


func _initialize() -> void:
	root.disable_3d = true
	Engine.max_fps = 60
	var game: Game = load("res://shooter/shooter.tscn").instantiate()
	root.add_child(game)
	await game.get_node("World").settled
	var world := game.world
	world.set_process(false)
	world.set_physics_process(false)
	var plane: Node3D = game.get(&"plane")
	var times: Array[float] = []
	var memory: Array[int] = []
	var holes := 0
	for frame in FRAMES:
		Input.action_press(&"act")
		await process_frame
		var start := Time.get_ticks_usec()
		world._physics_process(STEP)
		world._process(STEP)
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		var below := plane.position + Vector3.DOWN * 1000.0
		var ray := PhysicsRayQueryParameters3D.create(plane.position, below)
		holes += int(world.get_world_3d().direct_space_state.intersect_ray(ray).is_empty())
		if frame % 900 == 899:
			memory.append(OS.get_static_memory_usage() >> 20)
	times.sort()
	var figures := {
		median_ms = times[FRAMES >> 1],
		p99_ms = times[floori(0.99 * FRAMES)],
		most_ms = times[-1],
		frames_without_collision = holes,
		godots_megabytes = memory,
	}
	print(JSON.stringify(figures))
	quit()

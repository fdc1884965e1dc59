extends Node
## The main scene of an exported game. It checks the recipes that were exported with it, and then
## plays the shooter. KNOLL_HASH is what `knoll hash` prints for hills.toml.


func _ready() -> void:
	_expect(OS.has_feature("template"), "this is an exported game")
	var wanted := OS.get_environment("KNOLL_HASH")
	for world: KnollWorld in get_children():
		var matches := world.is_open() and world.get_hash() == wanted
		_expect(world.is_open() and matches != (world.name == &"Settings"), world.name)
		world.free()
	_expect(load("res://hills.toml") is KnollRecipe, "a recipe is a resource")
	_expect(load("res://art/hills.png") is Texture2D, "its image is still a texture")
	_expect(not FileAccess.file_exists("res://notes.toml"), "other TOML files are left out")
	await _play()
	print("The exported game has been played.")
	get_tree().quit()


func _play() -> void:
	var scene: PackedScene = load("res://shooter/shooter.tscn")
	var game: Game = scene.instantiate()
	add_child(game)
	var touch := InputEventScreenTouch.new()
	touch.pressed = true
	var best := 0
	for frame in 900:
		touch.position = Vector2(202.0 + 60.0 * sin(frame / 40.0), 500.0)
		get_viewport().push_input(touch, true)
		await get_tree().physics_frame
		# Frames are not held to real time here, so the streamer's thread is given some.
		OS.delay_msec(2)
		var score: int = game.get(&"score")
		best = maxi(best, score)
	_expect(best > 0, "shells hit")
	_expect(game.world.save_edits().size() > 1000, "they leave craters")


func _expect(is_true: bool, what: String) -> void:
	if not is_true:
		print("FAILED: ", what)

extends "suite.gd"
## Recipes that name files, and opening them in the background. KNOLL is the `knoll` program.

const START := 'format = 2\nkind = "endless"\n'
const SLOW := """format = 2
kind = "region"
size = [384, 384]
height = [{type = "noise", scale = 150, amplitude = 40}]
erosion = {strength = 1}
"""


func write_recipe(text: String) -> String:
	return write_file("files.toml", text.to_utf8_buffer())


func with_heights(file: String, keys := "range = [0, 30]") -> String:
	var layer := 'height = [{type = "image", file = "%s", size = [200, 200], %s}]\n'
	return write_recipe(START + layer % [file, keys])


func add_world(recipe: String, properties := {}) -> KnollWorld:
	var world := KnollWorld.new()
	world.recipe = recipe
	world.collision_distance = 0.0
	world.detail_distance = 1.0
	world.viewers = [stage]
	for key: StringName in properties:
		world.set(key, properties[key])
	Engine.print_error_messages = not properties.has(&"is_quiet")
	stage.add_child(world)
	Engine.print_error_messages = true
	return world


func run_knoll(arguments: Array) -> String:
	var output := []
	var paths := PackedStringArray(arguments.map(ProjectSettings.globalize_path))
	expect(OS.execute(OS.get_environment("KNOLL"), paths, output) == 0, "knoll %s" % [arguments])
	return output[0]


func expect_same_as_knoll(recipe: String, what: String) -> void:
	var wanted: Dictionary = JSON.parse_string(run_knoll(["hash", recipe, "--json"]))
	var world := add_world(recipe, {is_quiet = true})
	expect(world.is_open(), "%s opens: %s" % [what, world.get_faults()])
	if world.is_open():
		var fingerprint := world.get_fingerprint()
		expect(fingerprint == wanted.fingerprint, what + " has the same fingerprint")
		expect(world.get_hash() == wanted.hash, what + " has the same hash")
	world.free()


func expect_refused(recipe: String, advice: String) -> void:
	var world := add_world(recipe, {is_quiet = true})
	var faults := "".join(world.get_faults())
	expect(not world.is_open() and faults.contains(advice), "'%s' in: %s" % [advice, faults])
	world.free()


func noise_bytes(count: int, salt := 1) -> PackedByteArray:
	seed(salt)
	return PackedByteArray(range(count).map(func(_at: int) -> int: return randi() % 256))


## Godot writes few kinds of PNG. This is 16 pixels square, and `extra` is a chunk before them.
func png(bits: int, color_type: int, extra := PackedByteArray(), salt := 1) -> PackedByteArray:
	var channels: int = [1, 0, 3, 1, 2, 0, 4][color_type]
	var rows := PackedByteArray()
	for row in 16:
		rows += PackedByteArray([row % 5]) + noise_bytes(2 * bits * channels, salt * row)
	var header := PackedByteArray([0, 0, 0, 16, 0, 0, 0, 16, bits, color_type, 0, 0, 0])
	var file := StreamPeerBuffer.new()
	file.big_endian = true
	file.put_data("89504e470d0a1a0a".hex_decode())
	for chunk: PackedByteArray in [
		"IHDR".to_ascii_buffer() + header,
		extra if extra else "tEXta".to_ascii_buffer() + PackedByteArray([0]),
		"IDAT".to_ascii_buffer() + rows.compress(FileAccess.COMPRESSION_DEFLATE),
		"IEND".to_ascii_buffer(),
	]:
		file.put_32(chunk.size() - 4)
		file.put_data(chunk)
		# A gzip stream ends with the checksum that PNG uses, and the length.
		file.put_u32(chunk.compress(FileAccess.COMPRESSION_GZIP).slice(-8).decode_u32(0))
	return file.data_array


## A textured box under two turned nodes, as a .gltf with its buffer and its image beside it.
func write_model() -> void:
	var scene := Node3D.new()
	var box := MeshInstance3D.new()
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(
		Image.create_from_data(4, 4, false, Image.FORMAT_RGB8, noise_bytes(48))
	)
	box.mesh = BoxMesh.new()
	box.mesh.surface_set_material(0, material)
	box.transform = Transform3D(Basis.from_euler(Vector3(0.3, 1.1, 0)) * 2.7, Vector3(0.1, 1.7, 0))
	scene.rotation.y = 0.7
	scene.add_child(box)
	var state := GLTFState.new()
	GLTFDocument.new().append_from_scene(scene, state)
	DirAccess.make_dir_absolute("user://models")
	GLTFDocument.new().write_to_filesystem(state, "user://models/é box.gltf")
	scene.free()


func test_every_kind_of_png_and_raw_heights_give_the_world_of_the_command_line() -> void:
	var clear := "tRNS".to_ascii_buffer() + PackedByteArray([0, 1])
	var files: Array[PackedByteArray] = [png(16, 0), png(8, 0), png(2, 0), png(16, 6), png(8, 4)]
	files += [png(8, 2), png(4, 0, clear), png(4, 3, "PLTE".to_ascii_buffer() + noise_bytes(48))]
	var layers := '{type = "image", file = "a.r16", range = [0, 9], repeat = "tile"}'
	write_file("a.r16", noise_bytes(512))
	for number in files.size():
		write_file("%d.png" % number, files[number])
		layers += ', {type = "image", file = "%d.png", range = [0, 9], repeat = "tile"}' % number
	expect_same_as_knoll(write_recipe(START + "height = [%s]" % layers), "nine heightmaps")
	var tile := noise_bytes(2000)
	tile.resize(2 * 1201 * 1201)
	write_file("N46E007.hgt", tile)
	expect_same_as_knoll(with_heights("N46E007.hgt", "amplitude = 0.01"), "an SRTM tile")


func test_a_model_and_its_textures_give_the_world_of_the_command_line() -> void:
	write_model()
	var image := Image.create_from_data(8, 8, false, Image.FORMAT_RGB8, noise_bytes(192))
	write_file("moss.jpg", image.save_jpg_to_buffer())
	write_file("bark.webp", image.save_webp_to_buffer())
	var text := """height = [{type = "noise", amplitude = 5}]
materials = [{name = "moss", color_map = "moss.jpg"}, {name = "bark", color_map = "bark.webp"}]
scatter = [{name = "boxes", model = "models/é box.gltf", min_distance = 9}, {model = "pine"}]"""
	expect_same_as_knoll(write_recipe(START + text), "a model")


func test_included_files_give_the_world_of_the_command_line_and_are_watched() -> void:
	DirAccess.make_dir_absolute("user://parts")
	write_file("parts/bumps.png", png(16, 0))
	var layer := 'height = [{type = "image", file = "bumps.png", range = [0, %d], repeat = "tile"}]'
	write_file("parts/ground.toml", (layer % 9).to_utf8_buffer())
	var wood := 'include = "ground.toml"\nscatter = [{name = "pines", model = "pine"}]'
	write_file("parts/wood.toml", wood.to_utf8_buffer())
	var recipe := write_recipe(START + 'include = ["parts/wood.toml"]')
	expect_same_as_knoll(recipe, "two included files")
	var world := add_world(recipe, {settings = {"scatter.pines.min_distance": "30"}})
	expect(world.is_open(), "an included rule can be set: %s" % [world.get_faults()])
	var before := world.get_fingerprint()
	write_file("parts/ground.toml", (layer % 20).to_utf8_buffer())
	await until(func() -> bool: return world.get_fingerprint() != before, "it reloads")
	world.free()
	write_file("parts/ground.toml", "\nspacing = true".to_utf8_buffer())
	expect_refused(recipe, "user://parts/ground.toml:2:")


func test_what_only_the_tools_read_is_refused_with_advice_and_works_in_a_pack() -> void:
	var grid := "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 2\n3 4\n"
	write_file("a.asc", grid.to_utf8_buffer())
	var recipe := with_heights("a.asc", "amplitude = 1")
	expect_refused(recipe, "knoll pack")
	run_knoll(["pack", recipe, "-o", "user://files.knoll"])
	var wanted := run_knoll(["hash", recipe]).strip_edges()
	expect(add_world("user://files.knoll").get_hash() == wanted, "the pack")
	write_file("placed.png", png(16, 0))
	write_file("placed.pgw", "30\n0\n0\n-30\n0\n0\n".to_utf8_buffer())
	expect_refused(with_heights("placed.png"), "knoll pack")
	write_file("cut.png", png(16, 0).slice(0, 90))
	expect_refused(with_heights("cut.png"), "damaged")
	expect_refused(with_heights("none.png"), "user://none.png")
	expect_refused("res://none.toml", "missing")


func test_recipes_and_packs_are_resources_and_other_toml_files_are_not() -> void:
	expect(load(write_recipe(START)) is KnollRecipe, "a recipe")
	var other := write_file("other.toml", 'format = 2\nkind = "library"\n'.to_utf8_buffer())
	expect(not ResourceLoader.exists(other), "another file")


func test_the_world_reloads_when_a_file_that_it_names_changes_or_appears() -> void:
	DirAccess.remove_absolute("user://late.png")
	var world := add_world(with_heights("late.png"), {is_quiet = true})
	write_file("late.png", png(16, 0))
	await until(world.is_open, "it opens")
	var before := world.get_fingerprint()
	write_file("late.png", png(16, 0, PackedByteArray(), 2))
	await until(func() -> bool: return world.get_fingerprint() != before, "it reloads")


func test_frames_go_on_while_a_world_is_replaced_and_edits_of_that_time_are_kept() -> void:
	var text := SLOW + 'scatter = [{name = "trees", model = "pine", min_distance = 25}]\n'
	var world := add_world(write_recipe(text))
	var before := world.get_fingerprint()
	var trees := world.get_objects(Vector3(192, 0, 192), Vector2(300, 300))
	world.remove_object(trees[0])
	world.settings = {"scatter.trees.tint": '"#805030"', "seed": "5"}
	await process_frame
	world.settings = {"materials": '[{name = "sand"}]'}
	await frames(2)
	expect(world.is_opening() and world.get_fingerprint() == before, "the old world answers")
	world.remove_object(trees[1])
	await world.opened
	expect(not world.is_opening(), "only the last change is opened")
	expect(world.get_ground(Vector3.ZERO).material == "sand", "the new world answers")
	var left := world.get_objects(Vector3(192, 0, 192), Vector2(300, 300))
	expect(left.size() == trees.size() - 2, "both edits are kept")
	await until(world.is_settled, "it settles")


func test_a_first_world_can_open_behind_a_loading_screen_or_fail_or_be_abandoned() -> void:
	var world := add_world(write_recipe(SLOW), {open_in_background = true})
	expect(world.is_opening() and not world.is_open(), "it has not waited")
	paused = true
	await world.opened
	paused = false
	expect(world.get_opening_progress() == 1.0 and world.is_open(), "it opens in a paused game")
	Engine.print_error_messages = false
	world.recipe = "nowhere"
	await world.open_failed
	await process_frame
	Engine.print_error_messages = true
	expect(world.is_open() and not world.get_faults().is_empty(), "the old world stays")
	add_world("island", {open_in_background = true}).free()

extends RefCounted
## Takes the pictures that are compared with those of `knoll render`.

const MOST_DIFFERENCE := 10.0


## Saves a picture, prints its figures, and returns them. `wanted` is Knoll's picture, or empty.
static func take(tree: SceneTree, path: String, wanted: String) -> Dictionary:
	for frame in 3:
		await RenderingServer.frame_post_draw
	tree.root.get_texture().get_image().save_png(path)
	var counts := {
		draws = Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME),
		triangles = Performance.get_monitor(Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME),
	}
	if not wanted.is_empty():
		counts.colour = _difference(path, wanted)
	print(JSON.stringify(counts))
	return counts


static func vector(numbers: Variant) -> Vector3:
	var list: Array = numbers
	var three := PackedFloat32Array(list)
	return Vector3(three[0], three[1], three[2])


## The mean difference, of 255, once both are reduced to 32 by 18 blocks.
static func _difference(one: String, other: String) -> float:
	var blocks: Array[Image] = []
	for path: String in [one, other]:
		blocks.append(Image.load_from_file(path))
		blocks[-1].convert(Image.FORMAT_RGB8)
		# Resizing reads only a few pixels of each block, and halving takes the mean of all.
		blocks[-1].resize(1024, 576)
		for halving in 5:
			blocks[-1].shrink_x2()
	var sum := 0.0
	var bytes := blocks[0].get_data()
	var others := blocks[1].get_data()
	for at in bytes.size():
		sum += absi(bytes[at] - others[at])
	return sum / bytes.size()

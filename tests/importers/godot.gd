# Run inside Godot 3, in a project that has a bake's NAME.glb and NAME.json for each name in the variable WORLDS.
# Checks that the ground has colliders and that each object is where the JSON says.
extends SceneTree


func count_of(node: Node, type: String) -> int:
	var count: int = 1 if node.is_class(type) else 0
	for child in node.get_children():
		count += count_of(child, type)
	return count


func fault_in(world: Node, objects: Array) -> String:
	var pieces: int = 0
	var nodes: Dictionary = {}
	for node in world.get_children():
		nodes[node.name] = node
		if node.name.begins_with("ground"):
			pieces += 1
			if not node is MeshInstance or count_of(node, "CollisionShape") != 1:
				return node.name + " is not a mesh with a collider"
	if pieces == 0 or objects.empty():
		return "there is no ground, or no object"
	for item in objects:
		var node: Spatial = nodes.get("object_" + item.id)
		var place := Vector3(item.position[0], item.position[1], item.position[2])
		if node == null or node.translation.distance_to(place) > 0.01:
			return item.id + " is missing or misplaced"
		if item.model == "":
			continue
		var collider: Node = node if item.has("footprint") else nodes.get("collider_" + item.id)
		if not node is MeshInstance or collider == null or count_of(collider, "CollisionShape") == 0:
			return item.id + " has no mesh or no collider"
	return ""


func _init() -> void:
	for name in OS.get_environment("WORLDS").split(" "):
		var file := File.new()
		var scene: PackedScene = load("res://%s.glb" % name)
		var fault: String = "a file is missing"
		if scene != null and file.open("res://%s.json" % name, File.READ) == OK:
			var world: Node = scene.instance()
			fault = fault_in(world, parse_json(file.get_as_text()).objects)
			world.free()
		print(name + ": " + (fault if fault != "" else "imported by Godot"))
	quit()

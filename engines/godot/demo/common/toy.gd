class_name Toy
extends RefCounted
## Builds a simple model from Godot's primitives, as one mesh with one material.

var _tool := SurfaceTool.new()


func _init() -> void:
	_tool.begin(Mesh.PRIMITIVE_TRIANGLES)


func box(size: Vector3, at: Vector3, color: Color) -> Toy:
	var shape := BoxMesh.new()
	shape.size = size
	return _add(shape, Transform3D(Basis.IDENTITY, at), color)


## A cone or a cylinder from one point to another.
func rod(from: Vector3, to: Vector3, radii: Vector2, color: Color) -> Toy:
	var shape := CylinderMesh.new()
	shape.bottom_radius = radii.x
	shape.top_radius = radii.y
	shape.height = from.distance_to(to)
	shape.radial_segments = 10
	shape.rings = 0
	var turn := Basis(Quaternion(Vector3.UP, from.direction_to(to)))
	return _add(shape, Transform3D(turn, (from + to) / 2.0), color)


func ball(radius: float, at: Vector3, color: Color) -> Toy:
	var shape := SphereMesh.new()
	shape.radius = radius
	shape.height = 2.0 * radius
	shape.radial_segments = 10
	shape.rings = 5
	return _add(shape, Transform3D(Basis.IDENTITY, at), color)


func mesh(glows := false) -> Mesh:
	var material := StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.roughness = 0.7
	if glows:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_tool.set_material(material)
	return _tool.commit()


## Adds a node that shows a mesh to a parent.
static func show_on(parent: Node, shown: Mesh) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = shown
	parent.add_child(node)
	return node


func _add(shape: PrimitiveMesh, place: Transform3D, color: Color) -> Toy:
	var arrays := shape.get_mesh_arrays()
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		_tool.set_color(color)
		_tool.set_normal(place.basis * normals[index])
		_tool.add_vertex(place * points[index])
	return self

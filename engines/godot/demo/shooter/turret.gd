extends "enemy.gd"
## Stands on a site's level pad.



static func model() -> Mesh:
	return (
		Toy.new()
		. rod(Vector3.ZERO, Vector3(0, 1.4, 0), Vector2(2.6, 2.0), Color(0.2, 0.22, 0.25))
		. ball(1.5, Vector3(0, 1.6, 0), Color(0.75, 0.15, 0.12))
		. rod(Vector3(0, 2, 0), Vector3(0, 3, -4), Vector2(0.45, 0.35), Color(0.1, 0.1, 0.1))
		. mesh()
	)


func fight(plane: Vector3, delta: float) -> bool:
	var level := Vector3(plane.x, global_position.y, plane.z)
	if level.distance_to(global_position) > 1.0:
		look_at(level)
	return super(plane, delta)

extends Node3D
## Something on the ground that shoots at the plane.

const SECONDS_BETWEEN_SHOTS := 2.0

var _reloading := 0.5


## Whether it fires now at a plane that is in range.
func fight(_plane: Vector3, delta: float) -> bool:
	_reloading -= delta
	if _reloading > 0.0:
		return false
	_reloading = SECONDS_BETWEEN_SHOTS
	return true

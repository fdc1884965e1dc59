class_name Beacons
extends Node3D
## A row of places to reach in turn. A pillar of light marks the next.

signal reached

var places := PackedVector3Array()
var next := 0
## How near a player must come.
var reach := 8.0

var _world: KnollWorld
var _pillar: MeshInstance3D


func _init(world: KnollWorld, own_places: PackedVector3Array, width := 0.5) -> void:
	_world = world
	places = own_places
	var gold := Color(1.0, 0.8, 0.25)
	var toy := Toy.new().rod(Vector3.ZERO, Vector3.UP * 120.0, Vector2(width, 0.2 * width), gold)
	_pillar = Toy.show_on(self, toy.ball(3.0 * width, Vector3.ZERO, gold).mesh(true))
	_pillar.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func is_done() -> bool:
	return next == places.size()


## Follows the player, and returns a line that tells how far it has come.
func follow(player: Vector3) -> String:
	if not is_done() and player.distance_to(places[next]) < reach:
		next += 1
		reached.emit()
	_pillar.visible = not is_done()
	if is_done():
		return "You have reached all %d beacons!" % places.size()
	_pillar.position = places[next]
	_pillar.quaternion = Quaternion(Vector3.UP, _world.get_up(places[next]))
	return "Beacon %d of %d: %d m" % [next + 1, places.size(), player.distance_to(places[next])]

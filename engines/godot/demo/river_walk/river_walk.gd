extends Game
## A walk from the island's village up the nearest river, from beacon to beacon.

const BEACON_COUNT := 6

var walker: Walker
var beacons: Beacons


func _ready() -> void:
	var village := _village_middle()
	beacons = Beacons.new(world, _way_up_a_river(village))
	add_child(beacons)
	walker = Walker.new(world)
	add_child(walker)
	walker.stand_on(village, beacons.places[0] - village)
	help.text = Walker.HELP


func _process(_delta: float) -> void:
	status.text = beacons.follow(walker.global_position)


## The ground before the door of the building that is nearest to the middle of all.
func _village_middle() -> Vector3:
	var houses: Array[KnollObject] = []
	for rule in world.get_rule_names():
		if rule.begins_with("village"):
			houses.append_array(world.get_objects(world.get_home(), Vector2(2048, 2048), rule))
	var middle := Vector3.ZERO
	for house in houses:
		middle += house.transform.origin / houses.size()
	var nearest := houses[0].transform
	for house in houses:
		if house.transform.origin.distance_to(middle) < nearest.origin.distance_to(middle):
			nearest = house.transform
	return world.get_ground(nearest * Vector3(0, 0, 9)).position


## Places along the river that passes nearest, from there toward its source.
func _way_up_a_river(from: Vector3) -> PackedVector3Array:
	var upstream := PackedVector3Array()
	var nearest := INF
	for water in world.get_waters():
		if water.is_lake:
			continue
		var river: PackedVector3Array = water.points
		for point in range(4 * BEACON_COUNT, river.size()):
			if river[point].distance_to(from) < nearest:
				nearest = river[point].distance_to(from)
				upstream = river.slice(0, point + 1)
	upstream.reverse()
	var places := PackedVector3Array()
	for number in BEACON_COUNT:
		places.append(upstream[floori(0.8 * upstream.size() * number / BEACON_COUNT)])
	return places

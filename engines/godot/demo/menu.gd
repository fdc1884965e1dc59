extends CenterContainer
## Chooses one of the five games.

const GAMES: Dictionary[String, String] = {
	"Desert run: a top-down shooter over endless land": "shooter",
	"Up the river: a walk on an eroded island": "river_walk",
	"Between the cities: drill through an asteroid": "drill",
	"Skirmish: cut a path through a tile map": "skirmish",
	"Landfall: from orbit to a walk round a planet": "orbit",
}


func _ready() -> void:
	var list := VBoxContainer.new()
	list.add_theme_constant_override(&"separation", 12)
	add_child(list)
	for title in GAMES:
		var button := Button.new()
		button.text = title
		button.custom_minimum_size.y = 48.0
		button.pressed.connect(_start.bind(GAMES[title]))
		list.add_child(button)


func _start(game: String) -> void:
	get_tree().change_scene_to_file.call_deferred("res://%s/%s.tscn" % [game, game])

class_name Game
extends Node3D
## What the five games share: a world, the controls, two lines of text, and Escape for the menu.

const KEYS: Dictionary[StringName, Array] = {
	&"forward": [KEY_W, KEY_UP],
	&"back": [KEY_S, KEY_DOWN],
	&"left": [KEY_A],
	&"right": [KEY_D],
	&"turn_left": [KEY_LEFT],
	&"turn_right": [KEY_RIGHT],
	&"rise": [KEY_E],
	&"sink": [KEY_Q],
	&"act": [KEY_SPACE],
}

var status := Label.new()
var help := Label.new()

@onready var world: KnollWorld = $World


func _init() -> void:
	for action in KEYS:
		if InputMap.has_action(action):
			continue
		InputMap.add_action(action)
		for code: Key in KEYS[action]:
			var key := InputEventKey.new()
			key.physical_keycode = code
			InputMap.action_add_event(action, key)
	for label: Label in [status, help]:
		label.add_theme_constant_override(&"outline_size", 6)
		label.add_theme_color_override(&"font_outline_color", Color(0, 0, 0, 0.7))
		label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
		label.autowrap_mode = TextServer.AUTOWRAP_WORD
		add_child(label)
	status.add_theme_font_size_override(&"font_size", 22)
	status.set_anchors_preset(Control.PRESET_TOP_WIDE)
	help.set_anchors_preset(Control.PRESET_BOTTOM_WIDE)
	help.grow_vertical = Control.GROW_DIRECTION_BEGIN


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		get_tree().change_scene_to_file.call_deferred("res://menu.tscn")

@tool
extends RefCounted
## Opens a recipe, and notices when its file changes.

const Frame := preload("frame.gd")

## Each fault or warning of the last opening, ready to show, with its file and line.
var faults := PackedStringArray()

var _path := ""
var _digest := ""


## Returns null if the recipe has an error. It may be called on any thread.
func open(recipe: String, seed_text: String, settings: Dictionary[String, String]) -> Frame:
	faults = []
	var is_file := recipe.contains("://") or recipe.contains(".")
	_path = ResourceUID.ensure_path(recipe) if is_file else ""
	_digest = _present_digest()
	var bytes := FileAccess.get_file_as_bytes(_path) if _digest else PackedByteArray()
	if _path and bytes.is_empty():
		faults.append("The recipe '%s' is missing or empty." % _path)
		return null
	var pairs: Array[Array] = []
	for path in settings:
		pairs.append([path, settings[path]])
	if seed_text:
		# A whole number is the same seed as that number in a recipe.
		pairs.append(["seed", seed_text if seed_text.is_valid_int() else JSON.stringify(seed_text)])
	var frame := Frame.new()
	var diagnostics: Array = frame.generator.open(bytes, _path if _path else recipe, pairs)
	faults = texts_of(diagnostics)
	return frame if frame.generator.is_open() else null


func has_changed() -> bool:
	return _present_digest() != _digest


static func texts_of(diagnostics: Array) -> PackedStringArray:
	var texts := PackedStringArray()
	for fault: Dictionary in diagnostics:
		var place := "%s:%d: " % [fault.file, fault.line] if fault.line > 0 else ""
		texts.append("%s%s%s" % [place, fault.message, "; %s" % fault.hint if fault.hint else ""])
	return texts


## A file's time has only whole seconds, so a small file is known by its contents.
func _present_digest() -> String:
	if _path.is_empty() or not FileAccess.file_exists(_path):
		return ""
	if FileAccess.get_size(_path) < 1 << 20:
		return FileAccess.get_md5(_path)
	return "%d %d" % [FileAccess.get_modified_time(_path), FileAccess.get_size(_path)]

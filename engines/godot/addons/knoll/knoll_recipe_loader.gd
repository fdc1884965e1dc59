@tool
class_name KnollRecipeLoader
extends ResourceFormatLoader
## Makes each .toml and .knoll file of the project a [KnollRecipe]. Godot finds this by itself.


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml", "knoll"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if _is_recipe(path) else ""


func _get_resource_script_class(path: String) -> String:
	return "KnollRecipe" if _is_recipe(path) else ""


func _load(path: String, _original: String, _uses_threads: bool, _cache_mode: int) -> Variant:
	var recipe := KnollRecipe.new()
	recipe.bytes = FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		return FileAccess.get_open_error()
	return recipe


func _is_recipe(path: String) -> bool:
	return _get_recognized_extensions().has(path.get_extension().to_lower())

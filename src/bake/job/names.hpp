#pragma once

// A user's names, in the places where some text would be more than a name.

#include <string>
#include <string_view>

namespace knoll {

/// For a node, mesh or material of a glTF. Godot's importer obeys endings such as `_wheel_2` or `-col`, and `$col`
/// anywhere, so a name that might pass for one is changed.
std::string scene_name(std::string_view name);

/// For part of a file's name on any system: letters, digits and underscores, and not too many.
std::string file_word(std::string_view name);

/// For a line or a table's cell of Markdown.
std::string markdown_text(std::string_view name);

}  // namespace knoll

#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace knoll {

/// A text file that the build compiled in.
struct EmbeddedFile {
  std::string_view name;  ///< Without folder or extension.
  std::string_view text;
};

/// The texts of the files with these names, one after another. Each name must be among them.
inline std::string joined_files(std::span<const EmbeddedFile> files, std::initializer_list<std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text += std::ranges::find(files, name, &EmbeddedFile::name)->text;
  return text;
}

}  // namespace knoll

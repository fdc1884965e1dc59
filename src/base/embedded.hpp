#pragma once

#include <span>
#include <string_view>

namespace knoll {

/// A text file that the build compiled in.
struct EmbeddedFile {
  std::string_view name;  ///< Without folder or extension.
  std::string_view text;
};

}  // namespace knoll

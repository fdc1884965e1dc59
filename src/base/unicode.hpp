#pragma once

#include <string>
#include <string_view>

namespace knoll {

/// Valid UTF-8 in Normalization Form C (Unicode Standard Annex 15), in which an accent is stored with its letter
/// wherever it can be. That is what keyboards type, while macOS's file names and some editors store the two apart.
std::string composed(std::string_view text);

}  // namespace knoll

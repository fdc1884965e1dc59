#include "world/settings/presets.hpp"

namespace knoll {

std::optional<std::string_view> preset_text(std::string_view name) {
  for (const EmbeddedFile& preset : presets()) {
    if (preset.name == name) return preset.text;
  }
  return std::nullopt;
}

std::string_view summary_of(const EmbeddedFile& preset) {
  return preset.text.substr(2, preset.text.find_first_of("\r\n") - 2);
}

}  // namespace knoll

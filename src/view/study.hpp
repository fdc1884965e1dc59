#pragma once

// Views that colour the ground by a value, in place of its materials.

#include <array>
#include <optional>
#include <string>

#include "stream/workshop.hpp"

namespace knoll {

struct Study {
  enum class Subject : std::uint8_t { none, mask, sites, chunks, stage };

  Subject subject = Subject::none;
  std::string mask = {};  ///< The name of a field, a zone or a built-in mask.
  std::size_t stage = 5;  ///< Of a tile map, from 0.

  bool operator==(const Study&) const = default;
};

/// What the colours of a study mean.
struct Legend {
  std::array<Color, 5> ramp;
  std::string title;
  std::array<std::string, 3> labels;  ///< Of its start, middle and end.
};

struct Staining {
  Legend legend;
  Retouch retouch;  ///< Puts the values in the place of a chunk's tones.
};

/// Nothing if the study is of nothing that the world has.
std::optional<Staining> staining_for(const World& world, const Study& study);

}  // namespace knoll

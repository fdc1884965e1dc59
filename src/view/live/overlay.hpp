#pragma once

// Views that colour the ground by a value, in place of its materials.

#include <array>
#include <optional>
#include <string>

#include "stream/job_queue.hpp"

namespace knoll {

struct OverlayChoice {
  enum class Subject : std::uint8_t { none, mask, sites, chunks, stage };

  Subject subject = Subject::none;
  std::string mask = {};  ///< The name of a field, a zone or a built-in mask.
  std::size_t stage = 5;  ///< Of a tile map, from 0.

  bool operator==(const OverlayChoice&) const = default;
};

/// What the colours of an overlay mean.
struct Legend {
  std::array<Color, 5> ramp;
  std::string title;
  std::array<std::string, 3> labels;  ///< Of its start, middle and end.
};

struct Colouring {
  Legend legend;
  ChunkHook on_made;  ///< Puts the values in the place of a chunk's tones.
};

/// Nothing if the overlay is of nothing that the world has.
std::optional<Colouring> coloring_for(const World& world, const OverlayChoice& overlay);

}  // namespace knoll

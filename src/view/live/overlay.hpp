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
  std::size_t stage = 5;  ///< The index of a tile map's stage.

  bool operator==(const OverlayChoice&) const = default;
};

/// What the colours of an overlay mean.
struct Legend {
  std::array<Color, 5> ramp;
  std::string title;
  std::array<std::string, 3> labels;  ///< For the ramp's start, middle and end.
};

struct Coloring {
  Legend legend;
  ChunkHook on_made;  ///< Overwrites a chunk's tones with positions along the legend's ramp.
};

/// Returns nothing if no overlay is chosen, or if the world lacks the chosen mask or has no tile map.
std::optional<Coloring> coloring_for(const World& world, const OverlayChoice& overlay);

}  // namespace knoll

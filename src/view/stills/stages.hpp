#pragma once

#include "world/world.hpp"

namespace knoll {

constexpr std::array<const char*, 6> stage_names{"1 fill", "2 paths", "3 glade", "4 marks", "5 smooth", "6 harden"};

/// Draws one tile after each of its six stages, as a labelled row of square pictures that are `pixels` wide. The
/// neighbouring tiles show dimly around it. It fails for a world without cells.
Result<Image> stages_strip(const World& world, std::size_t pixels);

}  // namespace knoll

#pragma once

#include "world/world.hpp"

namespace knoll {

/// One tile after each of its six stages, in a labelled row of pictures so many pixels a side. Its neighbours show
/// dimly around it. It fails for a world without cells.
Result<Image> stages_strip(const World& world, std::size_t pixels);

}  // namespace knoll

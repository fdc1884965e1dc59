#pragma once

#include <fmt/format.h>

#include <cstdint>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"

namespace knoll {

/// Every reader calls this with the size in a file's header, before it allocates memory for the pixels.
inline Status check_raster_size(std::uint64_t width, std::uint64_t rows) {
  if (width == 0 || rows == 0) return failure("it has no pixels");
  if (width <= limits::samples_a_side && rows <= limits::samples_a_side) return {};
  return failure(fmt::format("it is {} x {}, over the limit of {} pixels a side", width, rows, limits::samples_a_side),
                 "crop it or scale it down");
}

}  // namespace knoll

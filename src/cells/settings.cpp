#include "cells/settings.hpp"

namespace knoll {

Params describe(TileSettings& tiles) {
  return {
      param("unit_width", tiles.unit_width).limits(1, 8).help("Cells across the widest unit that must get through")};
}

}  // namespace knoll

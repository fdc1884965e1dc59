#pragma once

#include "base/param.hpp"

namespace knoll {

struct TileSettings {
  int unit_width = 1;
};

Params describe(TileSettings& tiles);

}  // namespace knoll

#pragma once

#include <map>
#include <string>
#include <vector>

#include "field/compiler.hpp"
#include "field/strokes/stroke.hpp"

namespace knoll {

struct ZoneStroke {
  StrokeSettings shape;
  bool erase = false;
  bool mute = false;
};

/// Named masks, painted with a brush.
using Zones = std::map<std::string, std::vector<ZoneStroke>>;

Param zone_param(std::string_view key, std::vector<ZoneStroke>& strokes);

/// Makes each zone a field that is 1 where it is painted and 0 elsewhere.
void define_zones(const Zones& zones, FieldCompiler& fields);

Params describe(ZoneStroke& stroke);

}  // namespace knoll

#include "field/zones.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"

namespace knoll {

Params describe(ZoneStroke& stroke) {
  return describe(stroke.shape) +
         Params{param("erase", stroke.erase).help("Takes away what the strokes before it painted"),
                param("mute", stroke.mute).help("Leaves the stroke out")};
}

Param zone_param(std::string_view key, std::vector<ZoneStroke>& strokes) {
  return list(key, "stroke", strokes).limits(0, limits::strokes);
}

void define_zones(const Zones& zones, FieldCompiler& fields) {
  for (const auto& [name, settings] : zones) {
    const Path path{{"zones", name}};
    std::vector<Stroke> strokes;
    for (const ZoneStroke& stroke : settings) {
      StrokeSettings shape = stroke.shape;
      if (stroke.mute) shape.strength = 0;
      strokes.emplace_back(shape, fields.space, path / strokes.size(), fields.diagnostics).value = stroke.erase ? 0 : 1;
    }
    const Step paint = [strokes = std::move(strokes)](const LayerWork& work) {
      std::ranges::fill(work.out, 0.0F);
      apply_strokes(strokes, work.batch, work.out);
    };
    if (fields.define(name, paint)) continue;
    fields.diagnostics.push_back({.message = fmt::format("a field or built-in mask is also named '{}'", name),
                                  .hint = "give the zone another name",
                                  .path = path,
                                  .about_key = true});
  }
}

}  // namespace knoll

#include "tools/brushes.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"
#include "recipe/literal.hpp"
#include "session/structure.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/cells.hpp"
#include "world/query/editing.hpp"
#include "world/query/queries.hpp"

namespace knoll::editor {
namespace {

/// Rounds to the largest power of ten that is at most `precision`, but to no more than whole numbers, so that recipes
/// stay readable. Adding 0.0 turns -0 into 0.
double rounded(double value, double precision) {
  const double decimals = std::pow(10.0, std::clamp(std::ceil(-std::log10(precision)), 0.0, 9.0));
  return std::round(value * decimals) / decimals + 0.0;
}

std::string tidy(double value) { return literal(rounded(value, std::fabs(value) / 50 + 1e-9)); }

std::string place_of(const World& world, const DVec3& point, double radius) {
  std::vector<double> place = stroke_place(world, point);
  for (double& number : place) number = rounded(number, stroke_length(world, radius) / 30);
  return fmt::format("[{}]", fmt::join(place, ", "));
}

Document::Members shape_of(const World& world, const BrushState& brush, std::span<const Pick> path) {
  Names places(path.size());
  std::ranges::transform(path, places.begin(),
                         [&](const Pick& step) { return place_of(world, step.position, brush.radius); });
  return {{"points", fmt::format("[{}]", fmt::join(places, ", "))},
          {"radius", tidy(stroke_length(world, brush.radius))}};
}

Status append(Recipe& recipe, const Path& list, const Document::Members& members) {
  // Find the list's length by binary search on which indices exist.
  std::size_t size = 0;
  for (std::size_t step = std::bit_floor(std::size_t{limits::strokes}); step > 0; step /= 2) {
    if (recipe.has(list / (size + step - 1))) size += step;
  }
  // Remove an empty `[]` first, or every item that is added to it would be written on the same line.
  const Status cleared = size == 0 && recipe.has(list) ? recipe.remove(list) : Status();
  return cleared.and_then([&] { return recipe.insert(list, size, members); });
}

Status paint(Recipe& recipe, const World& world, const BrushState& brush, std::span<const Pick> path) {
  Document::Members stroke = shape_of(world, brush, path);
  stroke.emplace_back("strength", tidy(brush.strength));
  if (brush.tool == Tool::erase) stroke.emplace_back("erase", "true");
  if (!brush.target.empty()) return append(recipe, Path{{"zones", brush.target}}, stroke);
  if (brush.tool == Tool::erase) return failure("there is no zone to erase", "paint one first");
  const std::string name = new_forest_name(recipe);
  return append(recipe, Path{{"zones", name}}, stroke).and_then([&] {
    return append(recipe, Path{{"scatter"}},
                  {{"name", in_quotes(name)},
                   {"model", R"("pine")"},
                   {"min_distance", literal(std::max(5.0, world.settings().spacing))},
                   {"slope", "[0, 40]"},
                   {"zone", in_quotes(name)}});
  });
}

Status sculpt(Recipe& recipe, const World& world, const BrushState& brush, std::span<const Pick> path) {
  Diagnostics ignored;
  const Stack layers = recipe.read(ignored).height;
  const bool has_layer = !layers.empty() && layers.back().type->name == "sculpt" && !layers.back().mute;
  const Path height{{"height"}};
  Document::Members stroke = shape_of(world, brush, path);
  stroke.emplace(stroke.begin(), "action", in_quotes(info_of(brush.tool).name));
  if (brush.tool == Tool::flatten) {
    stroke.emplace_back("strength", tidy(brush.strength));
    stroke.emplace_back("softness", "0.5");
  } else {
    stroke.emplace_back("height", tidy(world.scale().to_recipe(0.6 * brush.strength * brush.radius)));
  }
  const Status made = has_layer ? Status() : append(recipe, height, {{"type", R"("sculpt")"}});
  return made.and_then(
      [&] { return append(recipe, height / (layers.size() - (has_layer ? 1 : 0)) / "strokes", stroke); });
}

/// Whether two successive picks should be joined by a capsule. A fast drag takes long steps along one surface, which
/// are joined. A jump to other rock is not, and is recognised by probes between the picks that find no surface.
bool is_joined(const World& world, const Pick& from, const Pick& to, double radius) {
  const double apart = length(to.position - from.position);
  if (apart < 6 * radius) return true;
  // A single stroke must stay within the limit on a brush's size in voxels.
  if (apart + 2 * radius > 0.8 * limits::brush_voxels * world.domain().spacing(0)) return false;
  Scratch scratch;
  const DVec3 up = unit(from.normal + to.normal, to.normal);
  return std::ranges::all_of(std::array{0.25, 0.5, 0.75}, [&](double share) {
    const DVec3 above = mix(from.position, to.position, share) + up * (apart / 4);
    return cast_ray(world, above, -up, apart / 2, scratch).value_or(std::nullopt).has_value();
  });
}

/// Appends one dig or fill stroke for each step of the path.
Status add_voxel_strokes(Recipe& recipe, const World& world, const BrushState& brush, std::span<const Pick> path) {
  // A weaker brush is shifted into the air when digging, or into the rock when filling, so that it changes less.
  const double offset = (brush.tool == Tool::dig ? 1 : -1) * (1 - brush.strength) * 0.9 * brush.radius;
  const auto middle = [&](std::size_t i) {
    return place_of(world, path[i].position + path[i].normal * offset, brush.radius);
  };
  Status status;
  for (std::size_t i = path.size() > 1 ? 1 : 0; status && i < path.size(); ++i) {
    Document::Members stroke{{"action", in_quotes(info_of(brush.tool).name)}, {"position", middle(i)}};
    if (i > 0 && is_joined(world, path[i - 1], path[i], brush.radius)) {
      stroke.emplace_back("shape", R"("capsule")");
      stroke.emplace_back("end", middle(i - 1));
    }
    stroke.emplace_back("radius", tidy(stroke_length(world, brush.radius)));
    if (brush.tool == Tool::fill && !brush.target.empty()) stroke.emplace_back("material", in_quotes(brush.target));
    status = append(recipe, Path{{"volume", "strokes"}}, stroke);
  }
  return status;
}

}  // namespace

std::span<const ToolInfo> tools() {
  static constexpr std::array<ToolInfo, 9> all{{
      {Tool::navigate, "navigate", "Move the camera", ""},
      {Tool::paint, "paint", "Paint a zone, such as a forest", "Zone"},
      {Tool::erase, "erase", "Erase from a zone", "Zone"},
      {Tool::raise, "raise", "Raise the ground", ""},
      {Tool::lower, "lower", "Lower the ground", ""},
      {Tool::flatten, "flatten", "Flatten the ground to where the stroke starts", ""},
      {Tool::dig, "dig", "Dig into the rock", ""},
      {Tool::fill, "fill", "Add rock", "Material"},
      {Tool::mark, "mark", "Mark cells as open or filled", "Cells"},
  }};
  return all;
}

const ToolInfo& info_of(Tool tool) {
  KNOLL_ASSERT(static_cast<std::size_t>(tool) < tools().size());
  return tools()[static_cast<std::size_t>(tool)];
}

bool can_use(Tool tool, const World& world) {
  const Abilities can = world.abilities();
  if (tool == Tool::mark) return can.has_cells;
  if (tool == Tool::dig || tool == Tool::fill) return can.has_voxels;
  return tool <= Tool::erase || can.has_maps;
}

Names targets_of(Tool tool, const Settings& settings, const World& world) {
  if (tool == Tool::mark) return {"open", "filled", "breakable", "unbreakable"};
  Names names;
  if (tool == Tool::paint || tool == Tool::erase) {
    for (const auto& entry : settings.zones) names.push_back(entry.first);
  }
  if (tool == Tool::paint) names.emplace_back();
  for (std::size_t i = 0; tool == Tool::fill && i < world.palette().size(); ++i)
    names.push_back(world.palette().name(i));
  return names;
}

Range radii_for(Tool tool, const World& world) {
  const double cell = world.domain().spacing(0);
  if (tool == Tool::dig || tool == Tool::fill) return {1.5 * cell, 30 * cell};
  if (tool == Tool::mark) return {cell_size_of(world) / 2, 12 * cell_size_of(world)};
  const double curvature = world.domain().curvature();
  return {3 * cell,
          curvature > 0 ? std::max(0.7 / curvature, 6 * cell) : (world.abilities().has_maps ? 1000 : 200) * cell};
}

std::string new_forest_name(const Recipe& recipe) {
  Diagnostics ignored;
  Settings settings = recipe.read(ignored);
  return unused_name(settings, Path{{"scatter"}}, "forest");
}

Status add_stroke(Recipe& recipe, const World& world, const BrushState& brush, std::span<const Pick> path) {
  KNOLL_ASSERT(!path.empty());
  if (brush.tool == Tool::paint || brush.tool == Tool::erase) return paint(recipe, world, brush, path);
  if (brush.tool == Tool::dig || brush.tool == Tool::fill) return add_voxel_strokes(recipe, world, brush, path);
  if (brush.tool != Tool::mark) return sculpt(recipe, world, brush, path);
  Document::Members stroke = shape_of(world, brush, path);
  stroke.emplace_back("cells", in_quotes(brush.target));
  return append(recipe, Path{{"tiles", "marks"}}, stroke);
}

Ball reach_of(const World& world, const BrushState& brush, std::span<const Pick> path) {
  KNOLL_ASSERT(!path.empty());
  const Domain& domain = world.domain();
  const auto around = [&](const Pick& step) {
    const double margin = brush.tool == Tool::mark ? 6 * cell_size_of(world) : 2 * domain.spacing(0);
    return Ball{domain.anchor(step.position), (world.abilities().has_voxels ? 2 : 1.2) * brush.radius + margin};
  };
  return *united(around(path.back()), around(path[path.size() > 1 ? path.size() - 2 : 0]));
}

std::vector<DVec3> ring_around(const World& world, const Pick& middle, double radius, Scratch& scratch) {
  const bool has_maps = world.abilities().has_maps;
  const Compass compass = has_maps ? world.domain().compass(middle.position) : compass_for(unit(middle.normal));
  std::vector<DVec3> ring(has_maps ? 48 : 32);
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const double angle = 360.0 * static_cast<double>(i) / static_cast<double>(ring.size());
    ring[i] = middle.position + (compass.east * cos_degrees(angle) + compass.north * sin_degrees(angle)) * radius;
  }
  if (has_maps) return world.heights().drop(ring, scratch);
  for (DVec3& point : ring) {
    const auto hit = cast_ray(world, point + compass.up * (radius / 2), -compass.up, radius, scratch);
    if (hit && *hit) point = (*hit)->ground.position;
  }
  return ring;
}

}  // namespace knoll::editor

#include "tools/brushes.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"
#include "base/segment.hpp"
#include "recipe/literal.hpp"
#include "session/first_values.hpp"
#include "tools/notation.hpp"
#include "view/live/recompiler.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/cells.hpp"
#include "world/query/editing.hpp"
#include "world/query/queries.hpp"

namespace knoll::editor {
namespace {

Document::Members shape_of(const World& world, const ToolState& brush, std::span<const Pick> path) {
  Places places(path.size());
  std::ranges::transform(path, places.begin(),
                         [&](const Pick& step) { return rounded_place(world, step.position, brush.radius / 30); });
  return {{"points", literal(places)}, {"radius", tidy(stroke_length(world, brush.radius))}};
}

Status paint_zone(Recipe& recipe, const World& world, const ToolState& brush, Document::Members stroke) {
  if (brush.tool == Tool::erase) stroke.emplace_back("erase", "true");
  const std::string name = target_after_stroke(recipe, world, brush.target).name;
  Status painted = append(recipe, Path{{"zones", name}}, stroke);
  if (!painted || brush.target.sort == BrushTarget::Sort::zone) return painted;
  return append(recipe, Path{{"scatter"}},
                {{"name", in_quotes(name)},
                 {"model", R"("pine")"},
                 {"min_distance", literal(std::max(5.0, world.settings().spacing))},
                 {"slope", "[0, 40]"},
                 {"zone", in_quotes(name)}});
}

/// Adds a material that lies only where it is painted.
Status add_material(Recipe& recipe, const World& world, const BrushTarget& target) {
  return (target.is_first ? write_default_materials(recipe, world) : Status()).and_then([&] {
    return append(recipe, Path{{"materials"}}, {{"name", in_quotes(target.name)}, {"mask", "0"}});
  });
}

Status paint(Recipe& recipe, const World& world, const ToolState& brush, std::span<const Pick> path) {
  const BrushTarget& target = brush.target;
  Document::Members stroke = shape_of(world, brush, path);
  if (brush.tool == Tool::erase && target.sort == BrushTarget::Sort::plain) {
    if (!target.name.empty()) stroke.emplace_back("rules", literal(Names{target.name}));
    return append(recipe, Path{{"clearings"}}, stroke);
  }
  if (brush.strength < 1) stroke.emplace_back("strength", tidy(brush.strength));
  if (target.sort == BrushTarget::Sort::zone || target.sort == BrushTarget::Sort::new_forest)
    return paint_zone(recipe, world, brush, stroke);
  stroke.emplace(stroke.begin(), "material", in_quotes(target.name));
  const Status made = target.sort == BrushTarget::Sort::new_material ? add_material(recipe, world, target) : Status();
  return made.and_then([&] { return append(recipe, Path{{"paint"}}, stroke); });
}

Status sculpt(Recipe& recipe, const World& world, const ToolState& brush, std::span<const Pick> path) {
  Diagnostics ignored;
  const Settings settings = recipe.read(ignored);
  const Path stack{{brush.target.name}};
  const Stack& layers = brush.target.name == "height" ? settings.height : settings.finish;
  const std::size_t written = length_of(recipe, stack);
  const bool has_layer = written > 0 && !layers.empty() && layers.back().type->name == "sculpt" && !layers.back().mute;
  Document::Members stroke = shape_of(world, brush, path);
  stroke.emplace(stroke.begin(), "action", in_quotes(info_of(brush.tool).name));
  if (brush.tool == Tool::raise || brush.tool == Tool::lower) {
    stroke.emplace_back("height", tidy(world.scale().to_recipe(0.6 * brush.strength * brush.radius)));
  } else {
    // A ramp that is only partly made would have no even grade.
    if (brush.strength < 1 && brush.tool != Tool::ramp) stroke.emplace_back("strength", tidy(brush.strength));
    stroke.emplace_back("softness", "0.5");
  }
  const Status made = has_layer ? Status() : append(recipe, stack, {{"type", R"("sculpt")"}});
  return made.and_then([&] { return append(recipe, stack / (written - (has_layer ? 1 : 0)) / "strokes", stroke); });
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
Status add_voxel_strokes(Recipe& recipe, const World& world, const ToolState& brush, std::span<const Pick> path) {
  // A weaker brush is shifted into the air when digging, or into the rock when filling, so that it changes less.
  const double offset = (brush.tool == Tool::dig ? 1 : -1) * (1 - brush.strength) * 0.9 * brush.radius;
  const auto middle = [&](std::size_t i) {
    return place_text(rounded_place(world, path[i].position + path[i].normal * offset, brush.radius / 30));
  };
  Status status;
  for (std::size_t i = path.size() > 1 ? 1 : 0; status && i < path.size(); ++i) {
    Document::Members stroke{{"action", in_quotes(info_of(brush.tool).name)}, {"position", middle(i)}};
    if (i > 0 && is_joined(world, path[i - 1], path[i], brush.radius)) {
      stroke.emplace_back("shape", R"("capsule")");
      stroke.emplace_back("end", middle(i - 1));
    }
    stroke.emplace_back("radius", tidy(stroke_length(world, brush.radius)));
    if (brush.tool == Tool::fill && !brush.target.name.empty())
      stroke.emplace_back("material", in_quotes(brush.target.name));
    status = append(recipe, Path{{"volume", "strokes"}}, stroke);
  }
  return status;
}

}  // namespace

Status add_stroke(Recipe& recipe, const World& world, const ToolState& brush, std::span<const Pick> path) {
  KNOLL_ASSERT(!path.empty());
  if (brush.tool == Tool::paint || brush.tool == Tool::erase) return paint(recipe, world, brush, path);
  if (brush.tool == Tool::dig || brush.tool == Tool::fill) return add_voxel_strokes(recipe, world, brush, path);
  if (brush.tool != Tool::mark) return sculpt(recipe, world, brush, path);
  Document::Members stroke = shape_of(world, brush, path);
  stroke.emplace_back("cells", in_quotes(brush.target.name));
  return append(recipe, Path{{"tiles", "marks"}}, stroke);
}

BrushTarget target_after_stroke(const Recipe& recipe, const World& world, const BrushTarget& target) {
  if (target.sort == BrushTarget::Sort::new_material) return {target.name};
  if (target.sort != BrushTarget::Sort::new_forest) return target;
  return {free_name(recipe, world, Path{{"scatter"}}, target.name), BrushTarget::Sort::zone};
}

bool finds_scatter(const World& world, const ToolState& brush, std::span<const Pick> path, Scratch& scratch) {
  KNOLL_ASSERT(!path.empty());
  const Domain& domain = world.domain();
  const DVec3 from = domain.anchor(path[path.size() > 1 ? path.size() - 2 : 0].position);
  const DVec3 line = domain.anchor(path.back().position) - from;
  const auto is_under = [&](const Object& object) {
    return distance_from_segment(domain.anchor(object.position) - from, line) <= brush.radius;
  };
  const double side = length(line) + 2 * brush.radius;
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    const ObjectRule& own = world.rules()[rule];
    if (!own.scatter || (!brush.target.name.empty() && own.name != brush.target.name)) continue;
    // An area with room for so many objects would take long to search, and is taken to have some.
    if (side > 200 * world.scale().to_game(own.min_distance)) return true;
    const Result<std::vector<Object>> near = objects_in(world, {from + line / 2.0, DVec2(side)}, rule, scratch);
    if (!near || std::ranges::any_of(*near, is_under)) return true;
  }
  return false;
}

Ball reach_of(const World& world, const ToolState& brush, std::span<const Pick> path) {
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

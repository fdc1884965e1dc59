#include "world/world.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "mesh/grid_mesh.hpp"
#include "world/bounds.hpp"
#include "world/compiled.hpp"
#include "world/edits.hpp"
#include "world/region.hpp"
#include "world/simplify.hpp"
#include "world/tile_map.hpp"
#include "world/town_ground.hpp"
#include "world/volume.hpp"
#include "world/water.hpp"

namespace knoll {

World::World(std::shared_ptr<const Compiled> compiled)
    : compiled_(std::move(compiled)),
      ground_(compiled_->natural.levelled(compiled_->earthworks, {})),
      edits_(std::make_shared<Edits>(Edits{{}, {}, volume() != nullptr ? volume()->strokes() : Bricks(), {}, {}})) {}

const Settings& World::settings() const { return compiled_->settings; }
const Diagnostics& World::warnings() const { return compiled_->warnings; }
const Domain& World::domain() const { return *compiled_->domain; }
const Volume* World::volume() const { return compiled_->volume.get(); }
const Palette& World::palette() const { return compiled_->palette; }
const Earthworks& World::earthworks() const { return compiled_->earthworks; }
const std::vector<ObjectRule>& World::rules() const { return compiled_->rules; }

Look World::look() const {
  Look look = settings().look;
  if (!has_heights() && !settings().volume.up) look.air = 0;
  const double radius = domain().space().radius;
  if (!look.air_height)
    look.air_height = radius > 0 ? std::min(radius / 20, 20'000.0) : std::max(look.haze_height, 20'000.0);
  look.haze_height = std::min(look.haze_height, *look.air_height);
  for (const Param& param : describe(look)) {
    const Value value = param.get();
    const double* length = std::get_if<double>(&value);
    if (param.unit_name == "m" && length != nullptr) param.set(*length * settings().world_scale);
  }
  return look;
}

std::optional<double> World::sea_level() const {
  return settings().sea_level ? std::optional(*settings().sea_level * settings().world_scale) : std::nullopt;
}

Waters World::waters() const {
  Waters waters = compiled_->region ? compiled_->region->waters() : Waters();
  const double scale = settings().world_scale;
  for (River& river : waters.rivers) {
    for (RiverPoint& point : river.points) point = {point.place * scale, point.level * scale, point.width * scale};
  }
  for (Lake& lake : waters.lakes) {
    lake.level *= scale;
    for (DVec2& point : lake.outline) point *= scale;
  }
  return waters;
}

Range World::height_range() const {
  return {compiled_->heights.low * settings().world_scale, compiled_->heights.high * settings().world_scale};
}

Result<Field> World::field(const std::string& name) const {
  if (const auto found = compiled_->fields.find(name); found != compiled_->fields.end()) return found->second;
  std::vector<std::string> names{has_heights() ? "height" : "density"};
  if (name == names[0]) return has_heights() ? compiled_->height : compiled_->density->field;
  for (const auto& entry : compiled_->fields) names.push_back(entry.first);
  return failure(fmt::format("there is no field named '{}'", name), suggest(name, names));
}

Patch World::patch(const Sheet& sheet, const Window& window, Scratch& scratch) const {
  const ExactFloatMode mode;
  Patch patch{.surface = ground_.survey(sheet, window, scratch), .paint = {}, .heights = {window.width, window.rows}};
  const OwnedPositions positions = sheet.positions(window, scratch);
  Batch batch(positions, patch.surface, scratch);
  patch.paint = compiled_->painter.paint(batch);
  patch.recipe_heights = patch.heights;
  patch.recipe_heights.values = patch.surface.traits.of(Trait::altitude);
  std::ranges::transform(patch.surface.traits.of(Trait::altitude), patch.heights.values.begin(),
                         [scale = settings().world_scale](float height) { return static_cast<float>(height * scale); });
  return patch;
}

Chunk World::generate(const ChunkKey& key, Scratch& scratch, std::optional<double> max_error) const {
  const ExactFloatMode mode;
  if (!has_heights()) return generate_cube(*this, key, scratch);
  const Sheet sheet = domain().sheet(key, chunk_cells);
  Patch made = patch(sheet, sheet.whole(), scratch);
  const std::vector<DVec3>& points = made.surface.positions;
  const DVec3& middle = points[points.size() / 2];
  Chunk chunk{.key = key,
              .origin = middle - domain().compass(middle).up * domain().altitude(middle),
              .bounds = ball_around(points),
              .ground = {.positions = std::vector<Vec3>(points.size()),
                         .normals = std::move(made.surface.normals),
                         .indices = grid_triangles(made.recipe_heights, 1)},
              .seams = grid_seams(made.recipe_heights),
              .paint = std::move(made.paint),
              .heights = made.heights};
  if (const std::optional<double> sea = sea_level()) add_sea(chunk, made, *sea);
  chunk.water = fresh_water_over(*this, made, chunk.origin);
  std::ranges::transform(points, chunk.ground.positions.begin(),
                         [&](const DVec3& point) { return Vec3(point - chunk.origin); });

  double reach = 0;
  for (std::size_t rule = 0; rule < rules().size(); ++rule) {
    if (!chunks_hold(*this, key.level, rules()[rule])) continue;
    for (const Object& object : objects(rule, rect_of(key), scratch)) {
      chunk.objects.push_back(object);
      reach = std::max(reach, length(object.position - chunk.bounds.centre) + rules()[rule].reach);
    }
  }
  chunk.bounds.radius = std::max(chunk.bounds.radius, reach);
  add_roads(*this, chunk);
  chunk.grids = grids_of(*this, key);
  if (max_error) chunk.ground.indices = simplified_triangles(*this, chunk, made, *max_error, scratch);
  trim_at_edges(domain(), chunk);
  return chunk;
}

std::vector<Object> World::objects(std::size_t rule, const ChartRect& rect, Scratch& scratch) const {
  const ExactFloatMode mode;
  const std::vector<ScatterRule>& scatter = compiled_->scatter;
  std::vector<Object> objects;
  if (compiled_->tiles && compiled_->tiles->has_rule(rule)) {
    objects = compiled_->tiles->objects(*this, rule, rect, scratch);
  } else if (rule >= scatter.size() + earthworks().rules().size()) {
    objects = town_objects_in(*this, rule, rect);
  } else if (rule >= scatter.size()) {
    const std::size_t site_rule = rule - scatter.size();
    objects = posed(site_rule, earthworks().sites(site_rule, rect, ground_.commissions(), scratch), scratch);
  } else {
    const auto seat = [this](std::span<const Spot> spots, Scratch& memory) { return ground_.seat(spots, memory); };
    if (const auto part = on_map(domain(), rect))
      objects = scatter[rule].place(*part, {seat, compiled_->painter}, scratch);
  }
  std::erase_if(objects, [&](const Object& object) { return edits_->removed.find(object.id) != nullptr; });
  return objects;
}

std::vector<Object> World::posed(std::size_t site_rule, std::span<const Site> sites, Scratch& scratch) const {
  if (sites.empty()) return {};
  std::vector<Spot> spots(sites.size());
  std::ranges::transform(sites, spots.begin(), &Site::spot);
  const Surface surface = ground_.seat(spots, scratch);
  std::vector<Object> objects(sites.size());
  for (std::size_t i = 0; i < sites.size(); ++i) {
    objects[i] = earthworks().rules()[site_rule].pose(sites[i], surface, i);
    objects[i].rule = static_cast<std::uint32_t>(compiled_->scatter.size() + site_rule);
  }
  return objects;
}

Ball World::estimate_bounds(const ChunkKey& key, Scratch& scratch) const {
  const ExactFloatMode mode;
  if (!has_heights())
    return {domain().middle(key),
            is_void(*this, key, scratch) ? -limits::coordinate : 0.87 * cube_cells * domain().spacing(key.level)};
  const Sheet sheet = domain().sheet(key, 8);
  return ball_around(compiled_->natural.points(sheet.positions(sheet.whole(), scratch), scratch));
}

std::vector<DVec3> World::drop(std::span<const DVec3> points, Scratch& scratch) const {
  const ExactFloatMode mode;
  return compiled_->natural.points(domain().project(points, scratch), scratch);
}

}  // namespace knoll

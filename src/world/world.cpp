#include "world/world.hpp"

#include <algorithm>

#include "base/float_mode.hpp"
#include "mesh/grid_mesh.hpp"

namespace knoll {
namespace {

Ball ball_around(std::span<const DVec3> points) {
  DVec3 low = points.front();
  DVec3 high = low;
  for (const DVec3& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  const DVec3 centre = (low + high) / 2.0;
  double furthest = 0;
  for (const DVec3& point : points) furthest = std::max(furthest, dot(point - centre, point - centre));
  return {centre, std::sqrt(furthest)};
}

}  // namespace

Look World::look() const {
  Look look = settings_.look;
  const double radius = domain_->space().radius;
  if (!look.air_height)
    look.air_height = radius > 0 ? std::min(radius / 20, 20'000.0) : std::max(look.haze_height, 20'000.0);
  look.haze_height = std::min(look.haze_height, *look.air_height);
  for (const Param& param : describe(look)) {
    const Value value = param.get();
    const double* length = std::get_if<double>(&value);
    if (param.unit_name == "m" && length != nullptr) param.set(*length * settings_.world_scale);
  }
  return look;
}

std::optional<double> World::sea_level() const {
  return settings_.sea_level ? std::optional(*settings_.sea_level * settings_.world_scale) : std::nullopt;
}

Range World::height_range() const {
  return {heights_.low * settings_.world_scale, heights_.high * settings_.world_scale};
}

const Field* World::field(const std::string& name) const {
  const auto found = fields_.find(name);
  if (found != fields_.end()) return &found->second;
  return name == "height" ? &height_ : nullptr;
}

Patch World::patch(const Sheet& sheet, const Window& window, Scratch& scratch) const {
  const ExactFloatMode mode;
  Patch patch{.surface = ground_.survey(sheet, window, scratch), .paint = {}, .heights = {window.width, window.rows}};
  const OwnedPositions positions = sheet.positions(window, scratch);
  Batch batch(positions, patch.surface, scratch);
  patch.paint = painter_.paint(batch);
  std::ranges::transform(patch.surface.traits.of(Trait::altitude), patch.heights.values.begin(),
                         [scale = settings_.world_scale](float height) { return static_cast<float>(height * scale); });
  return patch;
}

Chunk World::generate(const ChunkKey& key, Scratch& scratch) const {
  const ExactFloatMode mode;
  const Sheet sheet = domain_->sheet(key, chunk_cells);
  Patch made = patch(sheet, sheet.whole(), scratch);
  const std::vector<DVec3>& points = made.surface.positions;
  const DVec3& middle = points[points.size() / 2];
  Chunk chunk{.key = key,
              .origin = middle - domain_->compass(middle).up * domain_->altitude(middle),
              .bounds = ball_around(points),
              .ground = {.positions = std::vector<Vec3>(points.size()),
                         .normals = std::move(made.surface.normals),
                         .indices = grid_triangles(made.heights, 1)},
              .seams = grid_seams(made.heights),
              .paint = std::move(made.paint),
              .heights = std::move(made.heights)};
  std::ranges::transform(points, chunk.ground.positions.begin(),
                         [&](const DVec3& point) { return Vec3(point - chunk.origin); });

  double reach = 0;
  for (const ScatterRule& rule : scatter_) {
    constexpr double most_a_side = 256;
    const bool is_too_fine = sheet.spacing > 2 * rule.reach() ||
                             sheet.spacing * chunk_cells > most_a_side * rule.min_distance() * settings_.world_scale;
    if (key.level > 0 && is_too_fine) continue;
    for (const Object& object : objects(rule, rect_of(key), scratch)) {
      chunk.objects.push_back(object);
      reach = std::max(reach, length(object.position - chunk.bounds.centre) + rule.reach());
    }
  }
  chunk.bounds.radius = std::max(chunk.bounds.radius, reach);
  return chunk;
}

std::vector<Object> World::objects(const ScatterRule& rule, const ChartRect& rect, Scratch& scratch) const {
  const ExactFloatMode mode;
  return rule.place(
      rect, {[this](std::span<const Spot> spots, Scratch& memory) { return ground_.seat(spots, memory); }, painter_},
      scratch);
}

Ball World::estimate_bounds(const ChunkKey& key, Scratch& scratch) const {
  const ExactFloatMode mode;
  const Sheet sheet = domain_->sheet(key, 8);
  return ball_around(ground_.points(sheet.positions(sheet.whole(), scratch), scratch));
}

std::vector<DVec3> World::drop(std::span<const DVec3> points, Scratch& scratch) const {
  const ExactFloatMode mode;
  return ground_.points(domain_->project(points, scratch), scratch);
}

Result<std::uint64_t> World::hash(const Jobs& jobs) const {
  const ExactFloatMode mode;
  const std::vector<ChunkKey> keys = domain_->witnesses();
  std::vector<std::uint64_t> hashes(keys.size());
  const Status status = jobs.for_each("Hashing", keys.size(), [&](std::size_t index, Scratch& scratch) {
    const Chunk chunk = generate(keys[index], scratch);
    Digest digest;
    digest.add(std::array{chunk.origin});
    digest.add(chunk.ground.positions);
    digest.add(chunk.ground.normals);
    digest.add(chunk.heights.values);
    digest.add(chunk.paint.weights);
    digest.add(chunk.paint.tones);
    // Which objects a coarse chunk holds depends on the size of their models, which is appearance.
    if (chunk.key.level == 0) digest.add(chunk.objects);
    hashes[index] = digest.value();
  });
  if (!status) return failure(status);
  Digest digest;
  digest.add(hashes);
  if (const std::optional<double> sea = sea_level()) digest.add(std::array{*sea});
  return digest.value();
}

}  // namespace knoll

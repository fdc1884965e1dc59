#include "world/cover.hpp"

#include <algorithm>
#include <mutex>

#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "place/cover/seats.hpp"
#include "place/cover/settings.hpp"
#include "scene/color.hpp"
#include "world/built_ground.hpp"
#include "world/heights/height_ground.hpp"
#include "world/settings/digest.hpp"
#include "world/stages.hpp"

namespace knoll {

class CoverRules {
 public:
  struct Rule {
    CoverSettings settings;
    Random seed;
    Condition condition;
    Noise clumps;
    std::vector<std::size_t> materials;
    mutable std::array<Model, 2> models = {};  ///< For each quality. Empty until it is asked for.
  };

  std::vector<Rule> rules;
  std::uint64_t digest = 0;
  mutable std::vector<Vec3> colors;  ///< Of the materials. Empty until they are needed.
  mutable std::mutex mutex;          ///< Guards what is made late.
};

namespace {

std::vector<std::size_t> covered_materials(const CoverSettings& cover, const Land& land, const Palette& palette,
                                           const Path& path, Diagnostics& faults) {
  // The cover is only a picture, so a material that has gone does not stop the world from being made.
  Diagnostics unknown;
  const MaterialFilter checked(cover.materials, land, path / "materials", unknown);
  for (const Diagnostic& fault : unknown) faults.emplace_back(fault).severity = Severity::warning;
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < palette.size() && !cover.mute; ++i) {
    using enum BuiltInTexture;
    const BuiltInTexture texture = palette.texture(i);
    const bool suits = cover.model == CoverKind::pebbles
                           ? texture == dirt || texture == scree || texture == pebbles || texture == regolith
                           : texture == grass;
    if (checked.allows_all() ? suits : std::ranges::count(cover.materials, palette.name(i)) > 0) numbers.push_back(i);
  }
  // A biome's rule is for materials that the recipe may have left out.
  if (numbers.empty() && unknown.empty() && !cover.mute && cover.where.mask.field.empty()) {
    faults.push_back({.message = "no material has a texture that suits this cover, so it lies nowhere",
                      .hint = "name those that it lies on with 'materials'",
                      .path = path,
                      .severity = Severity::warning});
  }
  return numbers;
}

const std::vector<Vec3>& material_colors(const World& world) {
  const CoverRules& cover = *world.compiled().cover;
  const std::scoped_lock lock(cover.mutex);
  while (cover.colors.size() < world.palette().size())
    cover.colors.push_back(world.palette().mean_color(cover.colors.size()));
  return cover.colors;
}

/// Marks the vertices under the buildings that are placed by hand, which may have no pad.
void mark_footprints(const World& world, const Chunk& chunk, std::span<std::uint8_t> marks, Scratch& scratch) {
  const Domain& domain = world.domain();
  const double cell = domain.spacing(0);
  for (std::size_t number = 0; number < world.rules().size(); ++number) {
    const ObjectRule& rule = world.rules()[number];
    if (!rule.placed || !rule.footprint) continue;
    const DVec2 half = (*rule.footprint + cell) / 2.0;
    for (const Object& object :
         world.objects(number, {domain.cells_of(chunk.key).grown(length(half) / cell)}, scratch)) {
      const auto [x, y, z, w] = object.rotation;
      for (std::size_t i = 0; i < marks.size(); ++i) {
        const DVec3 at = rotated(chunk.origin - object.position + DVec3(chunk.ground.positions[i]), {x, y, z, -w});
        if (std::fabs(at.x) < half.x && std::fabs(at.z) < half.y && std::fabs(at.y) < length(half)) marks[i] = 1;
      }
    }
  }
}

/// How far from each vertex a patch may reach, as a share of its radius. It is 0 in and beside water, craters, cliffs,
/// lanes and the edge of a map. Unless `built` has them, it is also 0 on ground that is levelled for a road or a
/// building.
std::vector<float> room_for_cover(const World& world, const Chunk& chunk, const Surface& surface,
                                  const std::optional<BuiltGround>& built, Scratch& scratch) {
  const std::vector<std::uint32_t> triangles = triangles_to_blend(chunk);
  const std::optional<DVec2> size = world.domain().bounds().size;
  const double sea = world.settings().sea_level.value_or(-1e30);
  const auto radius = static_cast<float>(world.scale().to_game(double{cover_radius}));
  const bool is_dug = world.ground().is_dug();
  const double shoulder = 2 * world.domain().spacing(0) + 2 * radius;
  std::vector<float> room(surface.size(), 2 * radius);
  std::vector<std::uint8_t> is_void(room.size());
  for (std::size_t i = 0; i < room.size(); ++i) {
    const auto trait = [&](Trait which) { return surface.traits.of(which)[i]; };
    const DVec3 point = chunk.origin + DVec3(chunk.ground.positions[i]);
    const bool is_wet = trait(Trait::water_depth) > 0 || trait(Trait::altitude) <= sea;
    // A lane has the mask of a road, and no mesh.
    const bool is_built_on = built ? trait(Trait::lanes) > 0.9F && built->to_road(chunk.ground.positions[i]) > shoulder
                                   : std::max(trait(Trait::pads), trait(Trait::lanes)) > 0.9F;
    is_void[i] = is_wet || is_built_on || (is_dug && world.ground().is_dug_at(point, scratch)) ? 1 : 0;
    const bool is_at_edge = size && std::min({point.x, point.z, size->x - point.x, size->y - point.z}) < 0.1 * radius;
    if (is_at_edge || trait(Trait::slope) > 55) room[i] = 0;
  }
  if (!built) mark_footprints(world, chunk, is_void, scratch);
  // A shore, a rim or a wall may lie anywhere between a vertex and the next.
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const std::uint32_t* const corners = &triangles[i - i % 3];
    if (is_void[corners[0]] + is_void[corners[1]] + is_void[corners[2]] > 0) room[triangles[i]] = 0;
  }
  const double steps = std::min(1.5 * radius / world.domain().spacing(0), 8.0);
  spread_room(chunk.ground.positions, triangles, 1 + static_cast<int>(steps), room);
  // A way along edges may be half as long again as a straight one.
  for (float& own : room) own /= 1.5F * radius;
  return room;
}

/// The room of each seat, in the same way.
std::vector<float> room_of_seats(const World& world, const Chunk& chunk, const Surface& surface,
                                 std::span<const CoverSeat> seats, Scratch& scratch) {
  const auto has = [&](Trait trait) { return std::ranges::max(surface.traits.of(trait)) > 0; };
  std::optional<BuiltGround> built;
  if (world.abilities().has_maps && (has(Trait::pads) || has(Trait::lanes))) built.emplace(world, chunk, scratch);
  const std::vector<float> at_vertices = room_for_cover(world, chunk, surface, built, scratch);
  const double radius = world.scale().to_game(double{cover_radius});
  std::vector<float> rooms(seats.size());
  std::ranges::transform(seats, rooms.begin(), [&](const CoverSeat& seat) {
    const float own = std::min(seat.blend(at_vertices), 1.0F);
    return built ? std::min(own, static_cast<float>(built->to_any(seat.position) / radius)) : own;
  });
  return rooms;
}

/// What a rule finds at each vertex of a chunk.
struct CoverSamples {
  std::vector<float> shares;  ///< How much of it lies there.
  std::vector<Vec3> tints;
  std::vector<float> clumps;  ///< A noise, mostly from -1 to 1.
};

/// It has no shares if the rule lies nowhere in the chunk.
CoverSamples sample_cover(const CoverRules::Rule& rule, const Paint& paint, std::span<const Vec3> colors,
                          Batch& batch) {
  const std::size_t count = batch.size();
  CoverSamples samples{std::vector<float>(count), {}, {}};
  const auto is_bare = [&] { return std::ranges::all_of(samples.shares, [](float share) { return share <= 0; }); };
  const auto weight = [&](std::size_t vertex, std::size_t material) {
    return static_cast<float>(paint.weights[vertex * paint.stride + material]) / 255;
  };
  rule.condition.evaluate(batch, samples.shares);
  if (is_bare()) return {};
  samples.clumps.resize(count);
  samples.tints.resize(count);
  rule.clumps.sample(batch.positions, samples.clumps, batch.scratch);
  const CoverSettings& own = rule.settings;
  const Vec3 given = own.model == CoverKind::flowers ? Vec3(1) : to_linear(own.tint.value_or(Color{}));
  for (std::size_t i = 0; i < count; ++i) {
    float total = 0;
    Vec3 color(0);
    for (const std::size_t material : rule.materials) {
      total += weight(i, material);
      color += colors[material] * (weight(i, material) + 1e-4F);
    }
    color /= total + 1e-4F * static_cast<float>(rule.materials.size());
    samples.tints[i] = (own.tint || own.model == CoverKind::flowers ? given : color) * tone_factor(paint.tones[i]);
    samples.shares[i] *=
        smoothstep(0.2F, 0.7F, total) * mix(1.0F, ease(2 * samples.clumps[i] + 0.2F), static_cast<float>(own.clumping));
  }
  return is_bare() ? CoverSamples{} : samples;
}

std::vector<CoverPatch> cover_patches(const CoverRules::Rule& rule, const CoverSamples& samples,
                                      std::span<const CoverSeat> seats, std::span<const float> room, float metre) {
  const bool is_grass = rule.settings.model == CoverKind::grass;
  std::vector<CoverPatch> patches;
  patches.reserve(seats.size());
  for (std::size_t i = 0; i < seats.size(); ++i) {
    const CoverSeat& seat = seats[i];
    const Random random = seat.random.with(rule.seed.bits);
    const auto draw = [&](unsigned byte) { return (static_cast<float>(random.bits >> 8 * byte & 255U) + 0.5F) / 256; };
    const float share = seat.blend(samples.shares);
    const float size = room[i];
    // Where there is less grass it first gets shorter, and only then has gaps.
    if (size < 0.4F || draw(0) >= (is_grass ? 1.5F * share : share)) continue;
    const Vec3 way = Vec3(draw(1), draw(2), draw(3)) - 0.5F;
    const Vec3 right = unit(way - seat.normal * dot(way, seat.normal));
    CoverPatch& patch = patches.emplace_back(
        CoverPatch{seat.position, size * metre, rotation_of(right, seat.normal, {}), seat.blend(samples.tints)});
    if (!is_grass) continue;
    const float clump = std::clamp(seat.blend(samples.clumps), -1.0F, 1.0F);
    patch.stretch = (0.45F + 0.55F * share) * (0.8F + 0.4F * draw(4)) * (1 + 0.4F * clump);
    patch.tint *= Vec3(0.95F + 0.1F * draw(5) - 0.08F * clump, 1, 1);
  }
  patches.shrink_to_fit();
  return patches;
}

}  // namespace

std::shared_ptr<const CoverRules> compile_cover(const Settings& settings, const Land& land, const Palette& palette,
                                                FieldCompiler& fields) {
  const auto cover = std::make_shared<CoverRules>();
  cover->rules.reserve(settings.cover->size());
  Digest digest;
  for (CoverSettings own : *settings.cover) {
    const Path path = Path{{"cover"}} / cover->rules.size();
    const Random seed = fields.seed.with("cover").with(salt_of(own.salt, own.name, path));
    add_values(digest, describe(own));
    cover->rules.push_back({own, seed, Condition(own.where, land.heights, fields, path, seed),
                            Noise({.scale = own.clump_scale, .octaves = 2}, fields.space.dimensions, seed, 2),
                            covered_materials(own, land, palette, path, fields.diagnostics)});
    digest.add(cover->rules.back().materials);
  }
  cover->digest = digest.value();
  return cover;
}

std::size_t cover_count(const World& world) { return world.compiled().cover->rules.size(); }

double cover_reach(const World& world, const Model& model) { return world.scale().to_game(double{model.reach()}); }

const Model& cover_model(const World& world, std::size_t rule, Quality quality) {
  const CoverRules& cover = *world.compiled().cover;
  const CoverRules::Rule& own = cover.rules[rule];
  const std::scoped_lock lock(cover.mutex);
  Model& model = own.models[static_cast<std::size_t>(quality)];
  if (!model.parts.empty()) return model;
  const ExactFloatMode mode;
  CoverShape shape = shape_of(own.settings);
  if (quality == Quality::high && shape.kind == CoverKind::grass) {
    shape.density *= 4;
    shape.width *= 0.55F;
  }
  model = cover_model(shape, own.seed);
  model.name = own.settings.name;
  for (float& end : model.level_ends) end = static_cast<float>(world.scale().to_game(double{end}));
  return model;
}

void add_cover(const World& world, Chunk& chunk, Scratch& scratch) {
  const Domain& domain = world.domain();
  if (chunk.key.level > 0 || cover_count(world) == 0 || chunk.ground.positions.empty() ||
      domain.cell() > widest_covered_cell)
    return;
  const ExactFloatMode mode;
  std::array<std::uint8_t, limits::materials> strongest{};
  for (std::size_t i = 0; i < chunk.paint.weights.size(); ++i) {
    std::uint8_t& most = strongest[i % chunk.paint.stride];
    most = std::max(most, chunk.paint.weights[i]);
  }
  const auto has_ground = [&](const CoverRules::Rule& rule) {
    return std::ranges::any_of(rule.materials, [&](std::size_t material) { return strongest[material] > 0; });
  };
  const std::vector<CoverRules::Rule>& rules = world.compiled().cover->rules;
  if (std::ranges::none_of(rules, has_ground)) return;

  const HeightGround* const heights = world.ground().heights();
  const Sheet sheet = heights != nullptr ? heights->domain().sheet(chunk.key, chunk_cells) : Sheet{};
  const OwnedPositions positions =
      heights != nullptr ? sheet.positions(sheet.whole(), scratch) : domain.project(chunk.points(), scratch);
  const Surface surface = heights != nullptr ? heights->bare_patch(sheet, sheet.whole(), scratch).surface
                                             : world.ground().surface_at(chunk.points(), scratch);
  Batch batch(positions, surface, scratch);
  const auto metre = static_cast<float>(world.scale().to_game(1.0));
  std::vector<CoverSeat> seats;
  std::vector<float> room;
  for (std::uint32_t i = 0; i < rules.size(); ++i) {
    if (!has_ground(rules[i])) continue;
    const CoverSamples samples = sample_cover(rules[i], chunk.paint, material_colors(world), batch);
    if (samples.shares.empty()) continue;
    if (room.empty()) {
      seats = cover_seats(chunk, domain.compass(chunk.origin), cover_spacing * metre,
                          Random{}.with(chunk.key.x).with(chunk.key.y).with(chunk.key.z));
      room = room_of_seats(world, chunk, surface, seats, scratch);
    }
    CoverGroup group{i, static_cast<std::uint32_t>(world.rules().size()) + i, static_cast<float>(domain.spacing(0)),
                     cover_patches(rules[i], samples, seats, room, metre)};
    if (!group.patches.empty()) chunk.cover.push_back(std::move(group));
  }
}

std::uint64_t cover_signature(const World& world) {
  Digest digest;
  digest.add(std::array{world.compiled().cover->digest});
  if (cover_count(world) > 0) digest.add(material_colors(world));
  return digest.value();
}

}  // namespace knoll

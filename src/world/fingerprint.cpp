// Numbers that stand for a whole world.

#include <algorithm>

#include "base/float_mode.hpp"
#include "recipe/literal.hpp"
#include "voxel/edited.hpp"
#include "world/compiled.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

/// The finest chunks of a volume that its strokes, or the dropping of crumbs, have changed.
std::vector<Voxel> reworked_cubes(const Volume& volume) {
  std::vector<Voxel> cubes;
  volume.space().whole().cubes(cube_shift).for_each([&](const Voxel& cube) {
    if (is_edited(volume.strokes(), voxels_of(cube, cube_shift))) cubes.push_back(cube);
  });
  return cubes;
}

/// A domain does not know where in a volume the surface is, so some chunks at its landmarks and strokes are added.
std::vector<ChunkKey> witnesses_of(const World& world) {
  std::vector<ChunkKey> keys = world.domain().witnesses();
  if (world.has_heights()) return keys;
  const int top = keys[0].level;
  const std::vector<DVec3>& landmarks = world.volume()->density().landmarks;
  for (std::size_t i = 0; i < std::min<std::size_t>(landmarks.size(), 10); ++i)
    keys.push_back(world.domain().key_at(landmarks[i] * world.settings().world_scale,
                                         std::clamp(static_cast<int>(i) - 7, 0, top)));
  const std::vector<Voxel> cubes = reworked_cubes(*world.volume());
  for (std::size_t i = 0; i < cubes.size(); i += 1 + cubes.size() / 8) keys.push_back(key_of(cubes[i]));
  return keys;
}

/// Keys at their defaults are left out, so that a key which a later version adds changes nothing.
void add_value(const Param& param, const Params& defaults, Digest& digest) {
  const std::string value = literal(param.get());
  if (value == literal(find_param(defaults, param.key)->get())) return;
  digest.add(param.key);
  digest.add(value);
}

bool is_muted(const Params& item) {
  const Param* const mute = find_param(item, "mute");
  return mute != nullptr && std::get<bool>(mute->get());
}

/// Strokes may lie anywhere, so they are read from the recipe. Its lists each gain an item, to show the defaults.
void add_strokes(const Params& params, Digest& digest) {
  for (const Param& param : params) {
    if (param.is_appearance) continue;
    if (param.type == ParamType::table) add_strokes(param.members(), digest);
    for (const std::string& name : param.type == ParamType::named ? param.names() : Names())
      add_strokes({param.by_name(name)}, digest);
    if (param.type != ParamType::list) continue;
    const std::size_t count = param.items.size();
    const bool are_strokes = param.items.noun.ends_with("stroke") || param.items.noun == "mark";
    const Params defaults = are_strokes ? param.items.append(0) : Params();
    for (std::size_t i = 0; i < count; ++i) {
      const Params item = param.items.item(i);
      if (is_muted(item)) continue;
      add_strokes(item, digest);
      if (!are_strokes) continue;
      digest.add(std::string_view("stroke"));
      for (const Param& row : item) {
        if (!row.is_appearance) add_value(row, defaults, digest);
      }
    }
  }
}

/// So may a small solid, and the few objects of a rare rule.
void add_rarities(const World& world, const Params& recipe, Digest& digest) {
  const ListAccess& density = find_param(recipe, "density")->items;
  for (std::size_t i = 0, count = density.size(); i < count; ++i) {
    const Params defaults = density.append(density.variant(i));
    const Params layer = density.item(i);
    if (find_param(layer, "position") == nullptr || is_muted(layer)) continue;
    for (const char* key : {"position", "end", "size", "radius", "rotation", "rounding", "normal"}) {
      if (const Param* const param = find_param(layer, key)) add_value(*param, defaults, digest);
    }
  }
  for (const ScatterRule& rule : world.compiled().scatter) {
    digest.add(std::array{rule.seed().bits});
    digest.add(std::array{rule.settings().min_distance});
  }
}

Result<Digest> digest_of(const World& world, bool counts_paint, const Jobs& jobs) {
  const ExactFloatMode mode;
  const std::vector<ChunkKey> keys = witnesses_of(world);

  std::vector<std::uint64_t> hashes(keys.size());
  const Status status = jobs.for_each("Hashing", keys.size(), [&](std::size_t index, Scratch& scratch) {
    const Chunk chunk = world.generate(keys[index], scratch);
    Digest digest;
    digest.add(std::array{chunk.origin});
    digest.add(chunk.ground.positions);
    digest.add(chunk.ground.normals);
    digest.add(chunk.heights.values);
    if (counts_paint) {
      digest.add(chunk.paint.weights);
      digest.add(chunk.paint.tones);
    }
    for (const Mesh* mesh : {&chunk.water, &chunk.roads.mesh}) {
      if (!mesh->positions.empty()) digest.add(mesh->positions);
    }
    for (const NamedGrid& grid : chunk.grids) digest.add(grid.cells.values);
    // Which objects a coarse chunk holds depends on the size of their models, which is appearance.
    if (chunk.key.level == 0) digest.add(chunk.objects);
    hashes[index] = digest.value();
  });
  if (!status) return failure(status);
  Digest digest;
  digest.add(hashes);
  if (!world.compiled().towns.is_empty()) digest.add(std::array{world.compiled().towns.hash()});
  if (!world.has_heights()) {
    digest.add(world.volume()->density().landmarks);
    digest.add(reworked_cubes(*world.volume()));
  }
  if (const std::optional<double> sea = world.sea_level()) digest.add(std::array{*sea});
  return digest;
}

}  // namespace

Result<std::uint64_t> World::hash(const Jobs& jobs) const { return digest_of(*this, true, jobs).map(&Digest::value); }

std::uint64_t World::identity() const {
  std::call_once(compiled_->identified, [this] {
    Digest digest = *digest_of(unedited(), false, {.threads = 1});
    Settings read = settings();
    const Params recipe = describe(read);
    add_strokes(recipe, digest);
    add_rarities(*this, recipe, digest);
    compiled_->identity = digest.value();
  });
  return compiled_->identity;
}

}  // namespace knoll

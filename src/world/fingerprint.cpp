// Numbers that stand for a whole world.

#include <algorithm>

#include "base/float_mode.hpp"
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

void add_value(const Value& value, Digest& digest) {
  digest.add(std::array{static_cast<std::uint64_t>(value.index())});
  if (const auto* number = std::get_if<double>(&value)) digest.add(std::array{*number});
  if (const auto* text = std::get_if<std::string>(&value)) digest.add(*text);
  if (const auto* axes = std::get_if<Axes>(&value)) digest.add(std::array{*axes});
  if (const auto* places = std::get_if<Places>(&value)) {
    for (const std::vector<double>& place : *places) digest.add(place);
  }
}

/// Strokes may lie anywhere, so they are read from the recipe.
void add_strokes(const Params& params, bool is_stroke, Digest& digest) {
  for (const Param& param : params) {
    if (param.is_appearance) continue;
    if (param.type == ParamType::table) {
      add_strokes(param.members(), is_stroke, digest);
    } else if (param.type == ParamType::named) {
      for (const std::string& name : param.names()) add_strokes({param.by_name(name)}, is_stroke, digest);
    } else if (param.type == ParamType::list) {
      for (std::size_t i = 0; i < param.items.size(); ++i) {
        const Params item = param.items.item(i);
        const Param* const mute = find_param(item, "mute");
        if (mute == nullptr || !std::get<bool>(mute->get()))
          add_strokes(item, param.items.noun.ends_with("stroke") || param.items.noun == "mark", digest);
      }
    } else if (is_stroke) {
      add_value(param.get(), digest);
    }
  }
}

/// So may a small solid, and the few objects of a rare rule.
void add_rarities(const World& world, const Params& recipe, Digest& digest) {
  const Param& density = *find_param(recipe, "density");
  for (std::size_t i = 0; i < density.items.size(); ++i) {
    const Params layer = density.items.item(i);
    const Param* const mute = find_param(layer, "mute");
    if (find_param(layer, "position") == nullptr || (mute != nullptr && std::get<bool>(mute->get()))) continue;
    for (const char* key : {"position", "end", "size", "radius", "rotation", "rounding", "normal"}) {
      if (const Param* const param = find_param(layer, key)) add_value(param->get(), digest);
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
    add_strokes(recipe, false, digest);
    add_rarities(*this, recipe, digest);
    compiled_->identity = digest.value();
  });
  return compiled_->identity;
}

}  // namespace knoll

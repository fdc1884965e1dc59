// The hash and the identity of a world.

#include <fmt/format.h>
#include <algorithm>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "recipe/literal.hpp"
#include "world/stages.hpp"

namespace knoll {
namespace {

/// The text of a value as it is hashed into a world's identity. Saved edit logs store that identity, so this format
/// must never change.
std::string identity_text(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return literal(value);
  std::string written = "\"";
  for (const char letter : *text) {
    const bool is_control = static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F;
    if (letter == '"' || letter == '\\') written += '\\';
    written += is_control ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return written + '"';
}

/// Keys at their defaults are left out, so that a key which a later version adds changes nothing.
void add_value(const Param& param, const Params& defaults, Digest& digest) {
  const std::string value = identity_text(param.get());
  KNOLL_ASSERT(find_param(defaults, param.key) != nullptr);
  if (value == identity_text(find_param(defaults, param.key)->get())) return;
  digest.add(param.key);
  digest.add(value);
}

bool is_muted(const Params& item) {
  const Param* const mute = find_param(item, "mute");
  return mute != nullptr && std::get<bool>(mute->get());
}

/// Hashes the strokes in the recipe, since the sampled chunks may miss them. To learn a stroke's defaults it appends an
/// item to each list of strokes, so `params` must describe a copy of the settings.
void add_strokes(const Params& params, Digest& digest) {
  for (const Param& param : params) {
    if (param.is_appearance) continue;
    if (param.type == ParamType::table) add_strokes(param.members(), digest);
    for (const std::string& name : param.type == ParamType::named ? param.names() : Names())
      add_strokes({param.by_name(name)}, digest);
    if (param.type != ParamType::list) continue;
    const std::size_t count = param.items.size();
    const Params defaults = param.holds_strokes ? param.items.append(0) : Params();
    for (std::size_t i = 0; i < count; ++i) {
      const Params item = param.items.item(i);
      if (is_muted(item)) continue;
      add_strokes(item, digest);
      if (!param.holds_strokes) continue;
      digest.add(std::string_view("stroke"));
      for (const Param& row : item) {
        if (!row.is_appearance) add_value(row, defaults, digest);
      }
    }
  }
}

/// The sample of chunks can also miss a small solid, or all the objects of a rare rule, so their settings are added.
void add_small_features(const World& world, const Params& recipe, Digest& digest) {
  const ListAccess& density = find_param(recipe, "density")->items;
  for (std::size_t i = 0, count = density.size(); i < count; ++i) {
    const Params defaults = density.append(density.variant(i));
    const Params layer = density.item(i);
    if (find_param(layer, "position") == nullptr || is_muted(layer)) continue;
    for (const char* key : {"position", "end", "size", "radius", "rotation", "rounding", "normal"}) {
      if (const Param* const param = find_param(layer, key)) add_value(*param, defaults, digest);
    }
  }
  for (const auto& rule : world.compiled().population.scatter) {
    digest.add(std::array{rule->seed().bits});
    digest.add(std::array{rule->settings().min_distance});
  }
}

Result<Digest> digest_of(const World& world, bool counts_paint, const Jobs& jobs) {
  const ExactFloatMode mode;
  const std::vector<ChunkKey> keys = world.compiled().ground->sample_chunks();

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
  if (!world.compiled().towns->is_empty()) digest.add(std::array{world.compiled().towns->hash()});
  world.compiled().ground->hash_into(digest);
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
    add_small_features(*this, recipe, digest);
    compiled_->identity = digest.value();
  });
  return compiled_->identity;
}

}  // namespace knoll

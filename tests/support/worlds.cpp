#include "support/worlds.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace knoll::test {
namespace {

std::vector<float> sample(const Field& field, const std::vector<Coordinates>& axes, bool is_grid) {
  Positions positions{.dimensions = axes.size(), .is_grid = is_grid};
  std::ranges::copy(axes, positions.axes.begin());
  std::vector<float> values(positions.size());
  Scratch scratch;
  field.sample(positions, values, scratch);
  return values;
}

Result<World> compile(std::string_view recipe, const Loader& loader) {
  return Recipe::parse(recipe, "r.toml").and_then([&](const Recipe& parsed) { return World::compile(parsed, loader); });
}

}  // namespace

void throw_faults(const Diagnostics& faults) { throw std::runtime_error(all_text(faults)); }

std::string all_text(const Diagnostics& faults) {
  std::string text;
  for (const Diagnostic& fault : faults) text += to_text(fault) + "\n";
  return text;
}

World world_of(std::string_view recipe, const Loader& loader) { return must(compile(recipe, loader)); }

Diagnostics faults_of(std::string_view recipe, const Loader& loader) {
  const Result<World> world = compile(recipe, loader);
  return world ? world->warnings() : world.error();
}

std::uint64_t hash_of(std::string_view recipe) { return must(world_of(recipe).hash({.threads = 1})); }

Chunk chunk_of(const World& world, const ChunkKey& key) {
  Scratch scratch;
  return world.generate(key, scratch);
}

std::vector<ChunkKey> all_chunks(const World& world, int level) {
  std::vector<ChunkKey> keys = world.domain().roots({}, 0);
  while (keys.front().level > level) {
    for (const ChunkKey& key : std::exchange(keys, {}))
      std::ranges::copy(world.domain().children(key), std::back_inserter(keys));
  }
  return keys;
}

Field field_of(std::string_view recipe, const Space& space, const Loader& loader) {
  Diagnostics faults;
  const Settings settings = must(Recipe::parse(recipe, "r.toml")).read(faults);
  Field field = FieldCompiler(space, Random{1}, settings.fields, loader, faults)
                    .stack(settings.height, Path{{"height"}}, Stage::surface);
  if (has_errors(faults)) throw_faults(faults);
  return field;
}

Field stack_of(const std::string& layers, const Space& space, const Loader& loader) {
  return field_of(endless + "height = [" + layers + "]", space, loader);
}

Coordinates steps(double first, double step, std::size_t count) {
  Coordinates values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + step * static_cast<double>(i);
  return values;
}

std::vector<float> sample_grid(const Field& field, const std::vector<Coordinates>& axes) {
  return sample(field, axes, true);
}
std::vector<float> sample_points(const Field& field, const std::vector<Coordinates>& axes) {
  return sample(field, axes, false);
}

double mean(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double deviation(const std::vector<float>& values) {
  const double middle = mean(values);
  double sum = 0;
  for (const float value : values) sum += (value - middle) * (value - middle);
  return std::sqrt(sum / static_cast<double>(values.size()));
}

}  // namespace knoll::test

#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "reference/reference.hpp"
#include "world/world.hpp"

namespace knoll::test {

/// Throws the faults of a failed result, which fails the test.
[[noreturn]] void throw_faults(const Diagnostics& faults);

template <class T>
T must(Result<T> result) {
  if (!result) throw_faults(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

std::string all_text(const Diagnostics& faults);

/// The first two lines of a recipe.
inline const std::string endless = "format = 1\nkind = \"endless\"\n";
inline const std::string planet = "format = 1\nkind = \"planet\"\n";

World world_of(std::string_view recipe, const Loader& loader = {});
/// Errors and warnings, for a recipe called `r.toml`.
Diagnostics faults_of(std::string_view recipe, const Loader& loader = {});
std::uint64_t hash_of(std::string_view recipe);
Chunk chunk_of(const World& world, const ChunkKey& key);

/// Every chunk of one level of a planet.
std::vector<ChunkKey> all_chunks(const World& world, int level);

/// The `[[height]]` stack of a recipe, compiled for any space.
Field field_of(std::string_view recipe, const Space& space = {}, const Loader& loader = {});
/// The same for a stack given as inline tables, separated by commas.
Field stack_of(const std::string& layers, const Space& space = {}, const Loader& loader = {});

using Coordinates = std::vector<double>;
Coordinates steps(double first, double step, std::size_t count);
std::vector<float> sample_grid(const Field& field, const std::vector<Coordinates>& axes);
std::vector<float> sample_points(const Field& field, const std::vector<Coordinates>& axes);

double mean(const std::vector<float>& values);
double deviation(const std::vector<float>& values);

template <class T>
bool same_bits(const T& a, const T& b) {
  return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof(T)) == 0;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const T& x, const T& y) { return same_bits(x, y); });
}

}  // namespace knoll::test

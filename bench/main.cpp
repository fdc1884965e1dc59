#include <fmt/format.h>

#include <cstdlib>

#include "base/simd.hpp"
#include "cases.hpp"
#include "world/domain/height_domain.hpp"

namespace knoll::bench {

Points<double> sphere_points() {
  Points<double> points;
  for (std::size_t i = 0; points[0].size() < 65'536; ++i) {
    const Random random = Random{}.with(i);
    const DVec3 point(random.with(0).between(-1, 1), random.with(1).between(-1, 1), random.with(2).between(-1, 1));
    for (std::size_t axis = 0; axis < 3 && length(point) < 1; ++axis)
      points[axis].push_back(4000 * unit(point)[static_cast<int>(axis)]);
  }
  return points;
}

Points<double> patch_points() {
  const auto sphere = make_sphere(5200, 1, Scale());
  const Sheet sheet = sphere->sheet(sphere->key_at({0.3, 0.45, 1}, 0), chunk_cells);
  Scratch scratch;
  const OwnedPositions positions = sheet.positions(sheet.whole(), scratch);
  Points<double> points;
  for (std::size_t axis = 0; axis < 3; ++axis)
    points[axis].assign(positions.axes[axis].begin(), positions.axes[axis].end());
  return points;
}

Points<float> to_floats(const Points<double>& points) {
  Points<float> narrow;
  for (std::size_t axis = 0; axis < 3; ++axis) narrow[axis].assign(points[axis].begin(), points[axis].end());
  return narrow;
}

World world_of(std::string_view recipe) {
  Result<World> world =
      Recipe::parse(recipe, "benchmark").and_then([](const Recipe& parsed) { return World::compile(parsed); });
  if (world) return std::move(*world);
  fmt::print(stderr, "{}\n", to_text(world.error().front()));
  std::exit(1);
}

std::vector<ChunkKey> square_of_chunks(const Domain& domain) {
  std::vector<ChunkKey> keys;
  // A map has its home in the middle, and may be no larger than the square.
  const double back =
      domain.space().size ? domain.spacing(0) * static_cast<double>(domain.cells()) * (chunks_a_side - 1) / 2 : 0;
  const DVec3 corner = domain.home() - DVec3(back, 0, back);
  for (ChunkKey row = domain.key_at(corner, 0); keys.size() < chunks_a_side * chunks_a_side;
       row = domain.neighbour(row, Side::south)) {
    keys.push_back(row);
    while (keys.size() % chunks_a_side != 0) keys.push_back(domain.neighbour(keys.back(), Side::east));
  }
  return keys;
}

}  // namespace knoll::bench

int main(int argc, char** argv) {
  const char* cap = std::getenv("KNOLL_SIMD");
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv) || !knoll::cap_simd(cap != nullptr ? cap : "")) return 2;
  benchmark::AddCustomContext("knoll_simd", knoll::simd_in_use());
  benchmark::RunSpecifiedBenchmarks();
}

// Points at least 4 m apart over a square kilometre.

#include "cases.hpp"
#include "place/scatter/blue_noise.hpp"
#include "world/domain/height_domain.hpp"

namespace knoll::bench {
namespace {

constexpr ChartRect square{0, {0, 1024}, {0, 1024}};

template <class Scatter>
void measure_scatter(benchmark::State& state, const Scatter& scatter) {
  std::size_t count = 0;
  while (state.KeepRunning()) count += scatter().size();
  state.SetItemsProcessed(static_cast<std::int64_t>(count));
}

/// The points alone, which is the work of a Poisson-disk sampler.
void points(benchmark::State& state) {
  const auto plane = make_plane(1, Scale());
  const BlueNoise noise(*plane, 4, 1, {});
  Scratch scratch;
  measure_scatter(state, [&] { return noise.spots_in(square, scratch); });
}

/// Finished objects: seated on hilly ground, turned and scaled.
void objects(benchmark::State& state) {
  const World world =
      world_of("format = 1\nkind = 'endless'\nheight = [{type = 'noise'}]\nscatter = [{min_distance = 4}]");
  Scratch scratch;
  measure_scatter(state, [&] { return world.objects(0, {square}, scratch); });
}

BENCHMARK(points)->Name("scatter/knoll")->Unit(benchmark::kMillisecond);
BENCHMARK(objects)->Name("scatter_objects/knoll")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench

// Built only where hmm is installed. The guard lets the linter pass where it is not.
#if __has_include(<hmm/triangulator.h>)

#include <hmm/triangulator.h>

#include <memory>

#include "simplify.hpp"

namespace knoll::bench {
namespace {

void whole_grid(benchmark::State& state) {
  const Grid<float>& heights = simplify_job().heights;
  const auto map =
      std::make_shared<Heightmap>(static_cast<int>(heights.width), static_cast<int>(heights.rows), heights.values);
  measure_simplify(state, [&](const SimplifyJob& job) {
    Triangulator triangulator(map);
    triangulator.Run(static_cast<float>(job.max_error), 0, 0);
    return triangulator.Triangles().size();
  });
}
BENCHMARK(whole_grid)->Name("simplify/hmm")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench

#endif

// Built only where RichDEM is installed. The guard lets the linter pass where it is not.
#if __has_include(<richdem/depressions/depressions.hpp>)

#define RICHDEM_NO_PROGRESS
#define RICHDEM_GIT_HASH "unknown"
#define RICHDEM_COMPILE_TIME "unknown"
#include <richdem/depressions/depressions.hpp>
#include <richdem/methods/flow_accumulation.hpp>

#include "drainage.hpp"

namespace knoll::bench {
namespace {

/// With a slight tilt every sample drains, as Knoll's do. After the plain fill, water stops wherever a hollow was.
constexpr auto tilted_fill = richdem::FillDepressionsEpsilon<richdem::Topology::D8, float>;
constexpr auto plain_fill = richdem::FillDepressions<richdem::Topology::D8, float>;

void drainage(benchmark::State& state, void (*fill)(richdem::Array2D<float>&)) {
  const Grid<float> map = drainage_map();
  while (state.KeepRunning()) {
    richdem::Array2D<float> filled(static_cast<int>(map.width), static_cast<int>(map.rows));
    filled.setNoData(-9999);
    std::ranges::copy(map.values, filled.data());
    fill(filled);
    richdem::Array2D<double> catchments(filled, 1);
    richdem::FA_D8(filled, catchments);
    benchmark::DoNotOptimize(catchments.data());
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(map.values.size()));
}

BENCHMARK_CAPTURE(drainage, , tilted_fill)->Name("drainage_tilted/richdem")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(drainage, , plain_fill)->Name("drainage/richdem")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench

#endif

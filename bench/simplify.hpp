#pragma once

#include "cases.hpp"

namespace knoll::bench {

/// What every simplifier is given.
struct SimplifyJob {
  Grid<float> heights;  ///< 1,025 samples a side.
  double max_error;     ///< 0.5% of their range.
};

const SimplifyJob& simplify_job();

/// Times `work`, which returns how many triangles it made.
template <class Work>
void measure_simplify(benchmark::State& state, const Work& work) {
  const SimplifyJob& job = simplify_job();
  std::size_t triangles = 0;
  while (state.KeepRunning()) triangles = work(job);
  state.counters["triangles"] = static_cast<double>(triangles);
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(job.heights.values.size()));
}

}  // namespace knoll::bench

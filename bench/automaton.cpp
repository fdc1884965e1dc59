// One step of the smoothing rule over 1024 x 1024 cells, and whole tile maps of several sizes.

#include <benchmark/benchmark.h>

#include "cells/cell_map.hpp"
#include "plain_automaton.hpp"

namespace knoll::bench {
namespace {

constexpr std::size_t grid_side = 1024;

std::vector<std::uint8_t> random_cells() {
  std::vector<std::uint8_t> start(grid_side * grid_side);
  for (std::size_t i = 0; i < start.size(); ++i) start[i] = Random{}.with(i).bits % 2;
  return start;
}

template <class Step>
void measure_steps(benchmark::State& state, const Step& step) {
  const cells::Rule rule = *cells::parse_rule("B5-8/S4-8", cells::Neighbourhood::square);
  while (state.KeepRunning()) {
    step(rule);
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(grid_side * grid_side));
}

void bits(benchmark::State& state) {
  cells::BitGrid now(grid_side, random_cells(), 1);
  cells::BitGrid next(grid_side, grid_side);
  measure_steps(state, [&](const cells::Rule& rule) {
    next.follow(now, rule);
    std::swap(now, next);
  });
}

void bytes(benchmark::State& state) {
  PlainAutomaton plain(grid_side, random_cells());
  measure_steps(state, [&](const cells::Rule& rule) { plain.step(rule); });
  benchmark::DoNotOptimize(plain.at(0, 0));
}

/// The maze, all six stages, the repair and the resources.
void whole_map(benchmark::State& state) {
  const std::int64_t cells = state.range(0);
  const TileSettings settings;
  while (state.KeepRunning()) {
    Diagnostics faults;
    const cells::CellMap map(settings, DVec2(static_cast<double>(cells) * settings.cell_size), {}, {}, faults);
    benchmark::DoNotOptimize(map.read(cells::Box::square({}, cells)));
  }
  state.SetItemsProcessed(state.iterations() * cells * cells);
}

BENCHMARK(bits)->Name("automaton/knoll")->Unit(benchmark::kMicrosecond);
BENCHMARK(bytes)->Name("automaton/plain")->Unit(benchmark::kMicrosecond);
BENCHMARK(whole_map)->Name("tile_map/knoll")->RangeMultiplier(2)->Range(256, 4096)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench

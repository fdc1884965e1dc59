#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <numbers>
#include <vector>

#include "base/hash.hpp"
#include "base/jobs.hpp"
#include "scene/image.hpp"

namespace knoll {

/// The eight neighbours of a sample, clockwise from the east. The odd ones are diagonal.
constexpr std::array<int, 8> neighbour_columns{1, 1, 0, -1, -1, -1, 0, 1};
constexpr std::array<int, 8> neighbour_rows{0, 1, 1, 1, 0, -1, -1, -1};

constexpr float no_sea = std::numeric_limits<float>::lowest();

struct Routing {
  /// Water leaves the map at samples no higher than this, and at its edges.
  float sea_level = no_sea;
  /// At 0 water takes the steepest way down. Towards 1 it takes any way down, and so forgets the axes of the grid.
  float wander = 0;
  Random seed = {};
};

/// Where rain goes on a grid of heights. Every sample drains to an outlet: water that runs into a hollow crosses its
/// floor and climbs to the lowest pass (Cordonnier, Bovy and Braun 2019).
class Drainage {
 public:
  /// Reuses the memory of an earlier call. Heights are finite.
  void route(const Grid<float>& heights, const Routing& routing, const Jobs& jobs);

  [[nodiscard]] bool is_outlet(std::uint32_t cell) const { return ways_[cell] >= outlet; }
  /// The neighbour that a sample drains to. An outlet is its own receiver.
  [[nodiscard]] std::uint32_t receiver(std::uint32_t cell) const { return cell + steps_[ways_[cell]]; }
  /// The distance to the receiver, in cells.
  [[nodiscard]] float run(std::uint32_t cell) const {
    static constexpr std::array runs{1.0F, std::numbers::sqrt2_v<float>};
    return runs[ways_[cell] & 1U];
  }
  /// All samples but the outlets, each before its receiver.
  [[nodiscard]] std::span<const std::uint32_t> downstream() const { return {order_.data(), ordered_}; }

  /// Adds each sample's value to all those downstream of it. From ones, this gives catchments in cells.
  template <class T>
  void accumulate(std::vector<T>& values) const {
    for (const std::uint32_t cell : downstream()) values[receiver(cell)] += values[cell];
  }

  /// Raises each hollow of the heights that were routed to the level at which it spills.
  void fill(Grid<float>& heights) const;

 private:
  static constexpr std::uint8_t outlet = 8;
  static constexpr std::uint8_t pit = 9;

  void descend(const Grid<float>& heights, const Routing& routing, const Jobs& jobs);
  void sort(const Jobs& jobs);
  std::uint32_t label_basins();
  void reverse_path(std::uint32_t from, std::uint8_t way);

  std::size_t width_ = 0;
  std::array<std::uint32_t, 10> steps_{};  ///< To each neighbour, modulo 2^32.
  std::vector<std::uint8_t> ways_;         ///< A neighbour's number, `outlet` or `pit`.
  std::vector<std::uint8_t> waiting_;      ///< Donors that are not yet in the order.
  std::vector<std::uint32_t> order_;
  std::size_t ordered_ = 0;
  std::vector<std::uint32_t> basins_;  ///< 0 for samples that reach an outlet without climbing.
  std::vector<float> spills_;          ///< For each basin.
};

}  // namespace knoll

#pragma once

#include <memory>

#include "field/field.hpp"
#include "field/noise/noise.hpp"
#include "hydro/settings.hpp"
#include "world/domain/height_domain.hpp"
#include "world/watershed/node_grid.hpp"

namespace knoll {

/// The least width of a river, in finest cells. The two finest meshes share their rivers, and on the coarser of them a
/// line can pass a whole finest cell from every vertex. A narrower river would break into puddles there.
constexpr double least_river_cells = 2.2;

/// All that the tiles of eroded land are made from, with the settings' defaults worked out. Lengths are the recipe's
/// metres.
struct LandPlan {
  struct Fields {
    Field stack;
    Source hardness;
    Source mask;
  };
  LandPlan(std::shared_ptr<const HeightDomain> chart, Fields given, const WaterSettings& water,
           std::optional<double> sea, Random world_seed);

  [[nodiscard]] const NodeGrid& grid(int level) const { return grids_[static_cast<std::size_t>(level - finest)]; }
  [[nodiscard]] bool is_planet() const { return radius > 0; }
  [[nodiscard]] DVec3 up_at(const DVec3& foot) const { return is_planet() ? foot / radius : DVec3(0, 1, 0); }
  [[nodiscard]] DVec3 foot_under(const DVec3& place) const { return is_planet() ? unit(place) * radius : place; }
  /// The positions at which fields are sampled for the nodes of a square.
  [[nodiscard]] OwnedPositions positions(const NodeGrid& nodes, const NodeSquare& square, Scratch& scratch) const;
  /// The width of a river that drains so many square metres.
  [[nodiscard]] double width_of(double catchment) const;
  /// A river that drains fewer square metres than this is narrower than `width`.
  [[nodiscard]] float catchment_under(double width) const;
  /// The share of the usual relief that a level with such cells adds. It is less on those that are finer than a
  /// hillslope, where creep leaves little room for gullies.
  [[nodiscard]] float relief_share(float cell) const { return std::min(cell / (56 * unit_length), 1.0F); }
  /// The depth of a lake, so many metres in from its shore.
  [[nodiscard]] float lake_depth(float inward) const;

  std::shared_ptr<const HeightDomain> domain;
  Fields fields;
  WaterSettings settings;
  Random seed;
  double radius;  ///< Of a planet, or 0.
  double scale;   ///< Of the erosion.
  int top = 0;    ///< The coarsest level and the finest.
  int finest = 0;
  float sea_level;
  float base_level;  ///< Valleys are cut down to this, which `inlets` puts below the sea.
  /// The size of this landscape beside a real one. The lengths that erosion uses are multiples of it.
  float unit_length;
  float river_catchment;  ///< The least square metres that a river drains.
  float bank_slope;       ///< Rise over run, like `talus`.
  float talus;
  Noise rock;        ///< Varies the hardness.
  Noise country;     ///< Varies the width of valley floors and the length of slopes from place to place.
  Noise undulation;  ///< Gives flat land a way to drain.

 private:
  std::vector<NodeGrid> grids_;
};

}  // namespace knoll

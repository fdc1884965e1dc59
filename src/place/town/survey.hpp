#pragma once

#include "place/town/frame.hpp"
#include "place/town/geometry.hpp"
#include "place/town/settings.hpp"

namespace knoll::town {

Paving paving_of(const TownSettings& settings);

/// A town's sizes, with the defaults filled in, in the metres of its map.
struct Gauge {
  Gauge() = default;
  /// `finest` and `diagonal` are `TownLand`'s `cell` and `diagonal`.
  Gauge(const TownSettings& settings, const TownFrame& frame, double finest, double diagonal);

  double radius = 0;
  DVec2 block{0};
  bool is_paved = false;
  double road_width = 0;
  double sidewalk_width = 0;
  double cell = 0;
  double apron =
      0;  ///< Level ground reaches this far beyond what it carries, so that every triangle under that is level.
  double edge = 0;
  double rise = 0;  ///< The most that roads climb in a metre, along each of the map's axes.
  double max_cut = 0;
  double max_bridge = 0;

  /// From the middle of a road to its kerb, and to the back of its sidewalk.
  [[nodiscard]] double kerb(bool is_main) const { return road_width * (is_main ? 2.0 / 3 : 0.5); }
  [[nodiscard]] double verge(bool is_main) const { return kerb(is_main) + sidewalk_width; }
  /// To the end of the level ground of the widest road.
  [[nodiscard]] double core() const { return verge(true) + apron; }
  /// The most that a street climbs in a metre, which leaves a little for junctions.
  [[nodiscard]] double climb() const { return 0.92 * rise; }
  /// Between the nodes of a street.
  [[nodiscard]] double pitch() const { return std::max(0.75 * road_width, 3.0); }
  [[nodiscard]] double reach() const { return radius + edge; }
};

/// The natural ground of a town, sounded once on a lattice.
struct Survey {
  Survey(const Gauge& gauge, const TownFrame& frame, const TownProber& probe_ground);

  Lattice lattice;
  std::vector<float> heights;
  std::vector<float> trend;   ///< The heights without their bumps.
  std::vector<float> waters;  ///< See `TownProbe::water`.
  std::vector<float> rooms;   ///< The distance to the nearest node that is not sound.
  std::vector<float> brinks;  ///< To the nearest that cannot be bridged either.

  [[nodiscard]] double height(const DVec2& point) const { return lattice.sample(heights, point); }
  [[nodiscard]] double water(const DVec2& point) const { return waters[lattice.nearest(point)]; }
  [[nodiscard]] double room(const DVec2& point) const { return lattice.sample(rooms, point); }
  [[nodiscard]] double brink(const DVec2& point) const { return lattice.sample(brinks, point); }
  /// The rise in a metre along each axis, over `span` each way.
  [[nodiscard]] DVec2 slope(const DVec2& point, double span) const;
  /// Ground with less room than this is levelled only in part, so that no bank fills a river or hangs over a rim.
  [[nodiscard]] double shore() const { return 2.25 * lattice.step(); }
};

/// The share of a town's disc that is sound and gentle, roughly.
double suitability(const Gauge& gauge, const TownFrame& frame, const TownProber& probe_ground);

/// The share of it that is sound and even for a lot's width all round. It sees the ditches and hummocks that
/// `suitability` steps over, at many times the cost.
double roominess(const Gauge& gauge, const TownFrame& frame, const TownProber& probe_ground);

}  // namespace knoll::town

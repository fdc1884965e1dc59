#pragma once

// The network of streams: how a level adds new ones, and how it refines those that it is handed. Each result depends
// only on what lies near it, so every tile that needs a segment works out the same bits.

#include <functional>

#include "base/exact.hpp"
#include "base/segment.hpp"
#include "world/watershed/catchments.hpp"
#include "world/watershed/land_plan.hpp"
#include "world/watershed/land_tile.hpp"

namespace knoll {

/// What a new stream needs to know about a node that it passes or ends at.
struct StreamNode {
  DVec3 foot;
  float level;
  Random random;
  float sway = 0;                        ///< From -1 to 1. It moves the stream sideways, off the grid.
  float pool = 0;                        ///< See `StreamVertex`.
  Mouth water = Mouth::river;            ///< For existing water, what sort it is.
  const StreamSegment* trunk = nullptr;  ///< For an existing stream, its segment there.
};

struct StreamSources {
  const Catchments& catchments;
  std::function<StreamNode(std::uint32_t)> node_at;
  double cell;
  bool may_be_rivers;
};

/// Makes a segment for each node that drains at least `stream_cells`. A river that would cross another, be it new or
/// one of `existing`, stays a dry valley from there to its source.
std::vector<StreamSegment> new_streams(const LandPlan& plan, const StreamSources& sources,
                                       std::span<const StreamSegment> existing);

/// Splits each segment in two, at a point that follows its curve and swings to one side. No river swings into another.
/// `node_near` gives the node of the segments' own level that is nearest to a foot, or null if that is not at hand.
std::vector<StreamSegment> split_streams(const LandPlan& plan, std::span<const StreamSegment> segments, double cell,
                                         const std::function<const LandNode*(const DVec3&)>& node_near);

/// How far along a segment the point nearest to a foot is, from 0 to 1.
inline double share_along(const StreamSegment& segment, const DVec3& foot) {
  return nearest_share(foot - segment.from.foot, segment.to.foot - segment.from.foot);
}

}  // namespace knoll

// How scatter keeps clear of the objects of other rules.
#pragma once

#include <memory>
#include <vector>

#include "world/ground/ground.hpp"

namespace knoll {

/// A rule whose objects are in the way. Lengths are the recipe's metres.
struct Obstacles {
  Finder find;
  Bulk bulk;
  double min_distance;
};

/// Leaves out the objects of `own` that overlap an obstacle. Obstacles are found on the `unedited` ground, and before
/// they have kept clear of anything themselves. So an edit brings no object back, and no chain of rules is followed.
Producer keeping_clear(Producer own, Bulk bulk, std::vector<Obstacles> obstacles,
                       std::shared_ptr<const Ground> unedited);

}  // namespace knoll

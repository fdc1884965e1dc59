#pragma once

#include "bake/job/options.hpp"

namespace knoll {

/// Whether an untiled bake is within those limits that do not depend on the ground, so that a draft of the world will
/// do.
Status check_bake(const World& world, const BakeOptions& options, const Jobs& jobs = {});

/// A bake that fails or is killed leaves the earlier one in the folder whole.
Result<Baked> bake(const World& world, const BakeOptions& options, const Jobs& jobs = {});

}  // namespace knoll

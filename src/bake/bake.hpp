#pragma once

#include "bake/job/options.hpp"

namespace knoll {

/// Compiles a world as suits a bake with these options. It is the same world that `World::compile` gives.
Result<World> compile_for_bake(const Recipe& recipe, const Loader& loader, CompileOptions compiling,
                               const BakeOptions& options);

/// Checks an untiled bake against the limits that do not depend on the shape of the ground. A draft of the world is
/// therefore enough for this check.
Status check_bake(const World& world, const BakeOptions& options, const Jobs& jobs = {});

/// Exports a world as files into `options.folder`. If the bake fails or is killed, the earlier bake in that folder
/// stays intact.
Result<BakeResult> bake(const World& world, const BakeOptions& options, const Jobs& jobs = {});

}  // namespace knoll

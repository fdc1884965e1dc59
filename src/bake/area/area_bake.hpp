#pragma once

#include "bake/job/baking.hpp"

namespace knoll {

/// About how many bytes the bake of an area needs. It fails if that, or anything else, is past a limit.
Result<double> memory_for(const Baking& baking);

/// Fails if the bake is past a limit whatever its ground is like: with no objects found, and a mesh that simplifies
/// well.
Status check_least_work(const Baking& baking);

/// The lowest and highest samples of all the images of heights that an area's bake has, without making them.
Result<Range> measure_heights(const Baking& baking);

/// Writes a whole bake, or one tile of one, with its manifest.
Result<Baked> bake_area(Baking& baking, const std::filesystem::path& path);

}  // namespace knoll

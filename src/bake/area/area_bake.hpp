#pragma once

#include "bake/job/bake_context.hpp"

namespace knoll {

/// Estimates the bytes of memory that baking an area needs. Fails if the memory, a file's size or the number of objects
/// is over its limit.
Result<double> memory_for(const BakeContext& context);

/// Fails if the bake would be over a limit even in the best case: no objects are placed, and the mesh simplifies well.
Status check_best_case(const BakeContext& context);

/// The range of heights over all the heightmaps of an area's bake. It samples them but writes no file.
Result<Range> measure_heights(const BakeContext& context);

/// The names of the files that the bake of an area plans to write, without its manifest.
std::vector<std::string> planned_files(const BakeContext& context);

/// Writes a whole bake, or one tile of one, with its manifest.
Result<BakeResult> bake_area(BakeContext& context, const std::filesystem::path& path);

}  // namespace knoll

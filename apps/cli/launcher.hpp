#pragma once

#include <optional>

#include "bake/bake.hpp"

namespace knoll::cli {

/// This process's place among those that `mpirun`, `mpiexec` or `srun` started. Empty if none of them did.
std::optional<Shard> launched_shard();

/// From two whole numbers, of which the first is the lower.
std::optional<Shard> parse_shard(std::string_view index, std::string_view count);

}  // namespace knoll::cli

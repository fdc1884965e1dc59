#pragma once

#include <optional>

#include "bake/bake.hpp"

namespace knoll::cli {

/// The rank of this process and the number of processes, if `mpirun`, `mpiexec` or `srun` started it.
std::optional<Shard> launched_shard();

/// Returns nothing unless both are whole numbers and `index` is less than `count`.
std::optional<Shard> parse_shard(std::string_view index, std::string_view count);

}  // namespace knoll::cli

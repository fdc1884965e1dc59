#pragma once

#include <optional>
#include <string_view>

#include "bake/bake.hpp"

namespace knoll::cli {

struct Rank {
  Shard shard;
  std::string_view variable;  ///< The environment variable that gave the index.
};

/// The rank of this process among several, if `mpirun`, `mpiexec` or `srun` started it.
std::optional<Rank> launched_rank();

/// Returns nothing unless both are whole numbers and `index` is less than `count`.
std::optional<Shard> parse_shard(std::string_view index, std::string_view count);

}  // namespace knoll::cli

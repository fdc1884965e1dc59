#include "launcher.hpp"

#include <cstdlib>

#include "recipe/literal.hpp"

namespace knoll::cli {
namespace {

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::optional<Shard> parse_shard(std::string_view index, std::string_view count) {
  const std::optional<std::size_t> own = parse_position(index);
  const std::optional<std::size_t> all = parse_position(count);
  return own && all && *own < *all ? std::optional(Shard{*own, *all}) : std::nullopt;
}

std::optional<Shard> launched_shard() {
  // MPI's variables take priority: `mpirun` inside a Slurm job starts more processes than Slurm counts as tasks.
  for (const auto& [index, count] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), std::pair("PMI_RANK", "PMI_SIZE"),
        std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")}) {
    if (const std::optional<Shard> shard = parse_shard(variable(index), variable(count))) return shard;
  }
  // Slurm also sets the task count for a batch script, although the script runs only once and so is not a shard.
  const bool is_batch_script = !variable("SLURM_JOB_ID").empty() && variable("SLURM_STEP_ID").empty();
  return is_batch_script ? std::nullopt : parse_shard(variable("SLURM_PROCID"), variable("SLURM_NTASKS"));
}

}  // namespace knoll::cli

#include "launcher.hpp"

#include <cstdlib>
#include <vector>

#include "console.hpp"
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

std::optional<Rank> launched_rank() {
  // A shell from `srun --pty` passes its rank on to every command that is typed in it, although each runs only once.
  // A process that a launcher starts itself reads from a pipe.
  if (reads_from_terminal()) return {};
  // MPI's variables take priority: `mpirun` inside a Slurm job starts more processes than Slurm counts as tasks.
  std::vector<std::pair<const char*, const char*>> names{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                                         {"PMI_RANK", "PMI_SIZE"},
                                                         {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  // Slurm also sets the task count for a batch script, although the script runs only once and so is not a shard.
  const bool is_batch_script = !variable("SLURM_JOB_ID").empty() && variable("SLURM_STEP_ID").empty();
  if (!is_batch_script) names.emplace_back("SLURM_PROCID", "SLURM_NTASKS");
  for (const auto& [index, count] : names) {
    const std::optional<Shard> shard = parse_shard(variable(index), variable(count));
    if (!shard) continue;
    return shard->count > 1 ? std::optional(Rank{{shard->index, shard->count, true}, index}) : std::nullopt;
  }
  return {};
}

}  // namespace knoll::cli

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bake/store/provenance.hpp"
#include "base/assert.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "launcher.hpp"
#include "open_world.hpp"
#include "world/settings/includes.hpp"

namespace knoll::cli {
namespace {

/// Shortens a long list of shortfall warnings, and ends it with a count of those that were left out.
Diagnostics first_few(Diagnostics shortfalls) {
  constexpr std::size_t most = 6;
  if (shortfalls.size() <= most) return shortfalls;
  shortfalls[most - 1] = {.message = fmt::format("{} more areas fall short", shortfalls.size() - (most - 1)),
                          .hint = "objects.json lists them all",
                          .severity = Severity::warning};
  shortfalls.resize(most);
  return shortfalls;
}

std::string share_text(const Shard& shard) { return fmt::format("{}/{}", shard.index, shard.count); }

std::string summary_of(const BakeResult& baked, const Options& options, const Rank& rank) {
  if (baked.tiles > 0) {
    const std::string partial = fmt::format(
        "the shard that ends last writes world.json\n{} chose share {}. To bake all tiles in one process, use --shard "
        "0/1",
        rank.variable, share_text(rank.shard));
    return fmt::format("Wrote {} of {} tiles into {}{}; {}", baked.tiles_written, baked.tiles, options.output,
                       baked.tiles_found > 0 ? fmt::format(", and found {} done", baked.tiles_found) : "",
                       baked.manifest.empty() ? partial : "world.json lists them all");
  }
  std::string names;
  std::string guide;
  for (const std::string& file : baked.files) {
    if (file.find('/') == std::string::npos) names += ", " + file;
    if (file.ends_with("/IMPORT.md")) guide = (std::filesystem::path(options.output) / file).string();
  }
  return fmt::format("Wrote into {}: world.json{}{}", options.output, names,
                     guide.empty() ? "" : "\nTo import it, follow " + guide);
}

void report(const BakeResult& baked, const Options& options, const Rank& rank) {
  print_faults(options, first_few(baked.shortfalls));
  // With --json, a finished bake prints its manifest exactly as it stands in world.json.
  if (options.json && !baked.manifest.empty()) return print_result({}, baked.manifest, {});
  print_remark(options, summary_of(baked, options, rank),
               {{"finished", false},
                {"tiles", baked.tiles},
                {"written", baked.tiles_written},
                {"found", baked.tiles_found},
                {"shard", share_text(rank.shard)},
                {"chosen_by", rank.variable}});
}

/// Checks the bake's limits against a quick draft, so that an oversized bake of a large map is refused before the slow
/// full compile.
Status check_early(const Source& source, const Options& options) {
  constexpr double most_quick_cells = 1024;
  if (options.bake.tile) return {};
  if (options.bake.resolution) {
    if (const auto samples = fit_samples(1, 1, 1, options.bake.resolution); !samples) return failure(samples);
  }
  Diagnostics faults;
  const Result<JoinedRecipe> joined = JoinedRecipe::of(source.recipe, source.loader);
  const Settings settings = (joined ? joined->recipe() : source.recipe).read(faults);
  if (!settings.size || std::max(settings.size->x, settings.size->z) <= most_quick_cells * settings.spacing) return {};
  CompileOptions quick = compile_options(options);
  quick.is_draft = true;
  const Result<World> draft = World::compile(source.recipe, source.loader, quick);
  // Faults in the recipe are left for the full compile to report, because a draft's figures are only approximate.
  return draft ? check_bake(*draft, options.bake, quick.jobs) : Status();
}

}  // namespace

Status bake_files(const Options& options) {
  BakeOptions wanted = options.bake;
  wanted.folder = options.output;
  wanted.force = options.force;
  const Rank asked{options.shard.value_or(Shard{}), "--shard"};
  const Rank rank = options.shard ? asked : launched_rank().value_or(asked);
  KNOLL_ASSERT(rank.shard.index < rank.shard.count);
  wanted.shard = rank.shard;
  const Result<Source> source = open_recipe(options.worlds[0], options);
  if (!source) return failure(source);
  wanted.inputs = source->inputs;
  if (Status status = check_early(*source, options); !status) return status;
  const Provenance provenance(source->recipe.text());
  const Result<World> world =
      compile_for_bake(source->recipe, wanted.tile ? provenance.watching(source->loader) : source->loader,
                       compile_options(options), wanted);
  if (!world) return failure(world);
  print_faults(options, world->warnings());
  wanted.provenance = provenance.value();
  return bake(*world, wanted, jobs_for(options)).map([&](const BakeResult& baked) { report(baked, options, rank); });
}

}  // namespace knoll::cli

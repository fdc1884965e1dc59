#include "view/live/recompiler.hpp"

#include <utility>

#include "base/assert.hpp"
#include "world/query/signature.hpp"

namespace knoll {
namespace {

/// The world's dimensions and scale. While they stay the same, the camera need not be placed again.
std::vector<double> size_of(const World& world) {
  const WorldBounds bounds = world.domain().bounds();
  const DVec3 box = bounds.box.value_or(DVec3(bounds.size.value_or(DVec2(0)), 0));
  return {box.x, box.y, box.z, bounds.radius, world.scale().to_game(1.0)};
}

/// Hashes everything that decides the chunks: the world's settings, its files, and whether it is a draft.
std::uint64_t signature_of(const Revision& revision, const World& world, bool as_draft) {
  return Random{chunk_signature(world)}.with(revision.files).with(as_draft ? 1 : 0).bits;
}

}  // namespace

DirtyRegion united(const DirtyRegion& one, const DirtyRegion& other) {
  return one && other ? DirtyRegion(ball_around(*one, *other)) : std::nullopt;
}

Recompiler::Recompiler(Listener listener, std::optional<double> max_memory)
    : listener_(std::move(listener)), max_memory_(max_memory) {
  KNOLL_ASSERT(listener_.compiled != nullptr);
  thread_.start([this] { run(); });
}

void Recompiler::submit(Revision revision) {
  const auto lock = thread_.lock();
  if (waiting_) revision.change = united(revision.change, waiting_->change);
  waiting_ = std::move(revision);
  thread_.wake();
}

bool Recompiler::is_stale() {
  const auto lock = thread_.lock();
  return waiting_.has_value();
}

void Recompiler::run() {
  auto lock = thread_.lock();
  while (thread_.wait(lock, [&] { return waiting_.has_value(); })) {
    const Revision revision = *std::exchange(waiting_, std::nullopt);
    lock.unlock();
    try {
      compile(revision);
    } catch (const std::bad_alloc&) {
      listener_.compiled(revision.number, failure("there is not enough memory for this world"));
    }
    lock.lock();
  }
}

Version Recompiler::version_of(const Revision& revision, const World& world) {
  Version version{.revision = revision.number,
                  .ground = world,
                  .style = world,
                  .signature = signature_of(revision, world, is_draft(world)),
                  .is_final = !is_draft(world)};
  // If the edit does not affect chunks, keep the last final world's ground instead of falling back to a draft.
  if (last_final_ && last_final_->signature == signature_of(revision, world, false)) {
    version.ground = last_final_->ground;
    version.signature = last_final_->signature;
  }
  if (last_size_ != size_of(world)) version.overview = choose_shot(world, View::overview, 1.2);
  if (version.is_final) last_final_ = version;
  last_size_ = size_of(world);
  return version;
}

void Recompiler::compile(const Revision& revision) {
  std::optional<World> earlier = last_final_ ? std::optional(last_final_->ground) : std::nullopt;
  for (const bool as_draft : {true, false}) {
    // A draft is never cancelled, or a slider that keeps moving would show nothing.
    const auto goes_on = [&] { return !thread_.is_stopping() && (as_draft || !is_stale()); };
    const auto progress = [&](std::string_view stage, double share) {
      if (!as_draft && listener_.progress) listener_.progress(stage, share);
      return goes_on();
    };
    if (!goes_on()) return;
    const Result<World> world = World::compile(revision.recipe, revision.loader,
                                               {.jobs = {.progress = progress},
                                                .is_draft = as_draft,
                                                .max_memory = max_memory_,
                                                .earlier = earlier ? &*earlier : nullptr});
    if (!world && !goes_on()) return;
    const bool follows_fault = std::exchange(has_failed_, !world);
    if (!world) return listener_.compiled(revision.number, failure(world));
    Version version = version_of(revision, *world);
    if (as_draft && !follows_fault) version.change = revision.change;
    listener_.compiled(revision.number, std::move(version));
    if (!is_draft(*world)) return;
    // A draft's whole maps are of no use to the final world, but its tiles of eroded land are.
    if (whole_map_signature(*world) == 0) earlier = *world;
    // The draft's chunks should have the processor. So should the next step of a drag, which a local change suggests.
    auto lock = thread_.lock();
    thread_.wait_for(lock, std::chrono::milliseconds(revision.change ? 250 : 100),
                     [&] { return waiting_.has_value(); });
  }
}

}  // namespace knoll

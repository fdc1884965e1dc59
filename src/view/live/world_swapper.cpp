#include "view/live/world_swapper.hpp"

#include <algorithm>

#include "view/stills/plinth.hpp"
#include "world/query/signature.hpp"

namespace knoll {
namespace {

double detail_distance(const World& world, const ViewRequest& request, bool is_rough) {
  constexpr double most_cells = 640;
  double pixels_a_cell = world.settings().look.quality == Quality::high ? 3.2 : 14;
  if (request.is_wireframe) pixels_a_cell = 14;
  // Detail follows the pixels only so far, or a dense screen would cost four times the chunks.
  const double cells = std::min(request.rows, 1080) / (2 * request.camera.half_height * pixels_a_cell);
  return std::min(cells, most_cells) / (is_rough ? 4 : 1) * world.domain().spacing(0);
}

bool stream(WorldSwapper::Set& set, const ViewRequest& request, double budget_seconds) {
  const World& world = set.version.style;
  Frustum frustum = Frustum::of(request.camera);
  // Ground just out of view casts shadows into it.
  frustum.spread *= 1.2;
  const Viewer viewer{request.camera.eye, request.velocity, view_distance(world, request.camera), frustum};
  if (!check_viewers(world, std::span(&viewer, 1))) return false;
  set.view->streamer().set_detail_distance(detail_distance(world, request, set.is_rough));
  return set.view->update(std::span(&viewer, 1), budget_seconds);
}

/// Whether chunks of the one can stand among those of the other for a moment.
bool can_mingle(const World& one, const World& other) {
  return whole_map_signature(one) == whole_map_signature(other) &&
         std::ranges::equal(one.rules(), other.rules(), {}, &ObjectRule::name, &ObjectRule::name);
}

}  // namespace

void WorldSwapper::offer(Version version) {
  if (offered_ && offered_->revision == version.revision) {
    version.change = offered_->change;
  } else if (offered_) {
    version.change = united(version.change, offered_->change);
  }
  offered_ = std::move(version);
}

void WorldSwapper::begin(Version version, const OverlayChoice& overlay, bool is_rough, bool is_urgent) {
  std::optional<Colouring> coloring = coloring_for(version.ground, overlay);
  StreamOptions options;
  options.look_ahead = 0.5;
  options.workers.threads = std::max(2, static_cast<int>(std::thread::hardware_concurrency()) - 1);
  options.on_made = [stain = coloring ? coloring->on_made : ChunkHook()](const World& world, Chunk& chunk,
                                                                         Scratch& scratch) {
    if (stain) stain(world, chunk, scratch);
    add_plinth(world, chunk);
  };
  coming_.reset();
  const bool is_bare = is_urgent && are_objects_slow_ && !coloring;
  auto view =
      std::make_unique<LiveView>(is_bare || coloring ? version.ground.without_scatter() : version.ground, options);
  begun_ = std::chrono::steady_clock::now();
  coming_ =
      std::make_unique<Set>(Set{std::move(version), overlay, coloring ? std::optional(coloring->legend) : std::nullopt,
                                std::move(view), is_rough, is_urgent, is_bare});
}

bool WorldSwapper::take_offer(const OverlayChoice& overlay) {
  const auto has_chunks = [&](const std::unique_ptr<Set>& set) {
    return set && !set->is_patched && !set->is_bare && set->version.signature == offered_->signature &&
           set->overlay == overlay;
  };
  if (has_chunks(shown_)) coming_.reset();
  if (has_chunks(shown_) || has_chunks(coming_)) {
    (coming_ ? coming_ : shown_)->version = *std::exchange(offered_, std::nullopt);
    return !coming_;
  }
  // A draft that is under way is finished first, or a slider that keeps moving would show nothing.
  if (owes_draft()) return false;
  Version version = *std::exchange(offered_, std::nullopt);
  const bool is_like_shown = shown_ && shown_->overlay == overlay;
  if (is_like_shown && !shown_->is_bare && version.change && can_mingle(version.ground, shown_->version.ground)) {
    coming_.reset();
    shown_->view->streamer().set_world(shown_->legend ? version.ground.without_scatter() : version.ground,
                                       *version.change);
    shown_->version = std::move(version);
    shown_->is_patched = true;
    return false;
  }
  const bool refines = is_like_shown && shown_->version.revision == version.revision;
  begin(std::move(version), overlay, !refines || shown_->is_bare, !refines);
  return false;
}

bool WorldSwapper::update(const ViewRequest& request, double budget_seconds) {
  if (const Set* newest = coming_ ? coming_.get() : shown_.get(); newest != nullptr && !offered_) {
    // A stroke can change a little everywhere, as when it raises the highest peak, so all is made again unseen.
    const bool needs_whole = newest->is_patched && newest->view->streamer().is_settled() && newest->version.is_final;
    const bool needs_objects = newest == shown_.get() && newest->is_bare;
    if (newest->overlay != request.overlay || needs_whole || needs_objects)
      (offered_ = newest->version)->change = std::nullopt;
  }
  bool has_changed = offered_ && take_offer(request.overlay);
  if (shown_ && !owes_draft()) has_changed = stream(*shown_, request, budget_seconds) || has_changed;
  if (!coming_) return has_changed;
  stream(*coming_, request, budget_seconds);
  const Streamer& streamer = coming_->view->streamer();
  // While the camera moves it may never settle.
  const bool is_as_fine = shown_ && length(request.velocity) > 0 && streamer.stats().shown > 0 &&
                          streamer.stats().shown >= shown_->view->streamer().stats().shown;
  if (!streamer.is_settled() && !is_as_fine) return has_changed;
  shown_ = std::move(coming_);
  if (shown_->is_rough && !shown_->is_bare && !shown_->legend)
    are_objects_slow_ = std::chrono::steady_clock::now() - begun_ > std::chrono::milliseconds(200);
  shown_->is_rough = shown_->is_bare;
  stream(*shown_, request, 0);
  return true;
}

bool WorldSwapper::is_settled() const {
  if (offered_ || coming_) return false;
  return !shown_ || (shown_->view->streamer().is_settled() && !shown_->is_bare &&
                     !(shown_->is_patched && shown_->version.is_final));
}

}  // namespace knoll

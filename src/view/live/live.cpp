#include "view/live/live.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {

LiveView::LiveView(const World& world, const StreamOptions& options) : world_(world), streamer_(world, options) {}

bool LiveView::update(std::span<const Viewer> viewers, double budget_seconds) {
  streamer_.update(viewers, budget_seconds);
  bool has_changed = false;
  while (const std::optional<StreamEvent> event = streamer_.next()) {
    std::shared_ptr<GpuChunk>& own = uploaded_[event->id];
    has_changed = has_changed || event->kind == StreamEvent::Kind::shown || event->kind == StreamEvent::Kind::hidden;
    switch (event->kind) {
      case StreamEvent::Kind::ready:
        own = Renderer::upload(*event->chunk, 0);
        break;
      case StreamEvent::Kind::shown:
        KNOLL_ASSERT(own != nullptr);
        Renderer::stitch(*own, *event->chunk, event->coarse_sides);
        if (std::ranges::count(shown_, own.get()) == 0) shown_.push_back(own.get());
        break;
      case StreamEvent::Kind::hidden:
        std::erase(shown_, own.get());
        break;
      case StreamEvent::Kind::dropped:
        uploaded_.erase(event->id);
        break;
    }
  }
  return has_changed;
}

double LiveView::cell_angle() const {
  return world_.domain().spacing(0) / std::max(streamer_.detail_distance(), world_.domain().spacing(0));
}

Frame LiveView::frame(const Shot& shot, int width, int rows) const {
  Surroundings around = surroundings_of(world_, shot.camera.eye, shot.sun);
  around.cell_angle = cell_angle();
  return {shot.camera, around, shown_, width, rows};
}

}  // namespace knoll

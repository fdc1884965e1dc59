#include "view/live.hpp"

#include <algorithm>

namespace knoll {

LiveView::LiveView(const World& world, const StreamOptions& options) : world_(world), streamer_(world, options) {}

void LiveView::update(std::span<const Viewer> viewers, double budget_seconds) {
  streamer_.update(viewers, budget_seconds);
  while (const std::optional<StreamEvent> event = streamer_.next()) {
    std::shared_ptr<GpuChunk>& own = uploaded_[event->id];
    switch (event->kind) {
      case StreamEvent::Kind::ready:
        own = Renderer::upload(*event->chunk, 0);
        break;
      case StreamEvent::Kind::shown:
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
}

Frame LiveView::frame(const Shot& shot, int width, int rows) const {
  Surroundings around = surroundings_of(world_, shot);
  around.cell_angle = world_.domain().spacing(0) / std::max(streamer_.detail_distance(), world_.domain().spacing(0));
  return {shot.camera, around, shown_, width, rows};
}

}  // namespace knoll

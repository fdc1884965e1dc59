#pragma once

#include <chrono>

#include "view/live/live.hpp"
#include "view/live/overlay.hpp"
#include "view/live/recompiler.hpp"

namespace knoll {

/// What a viewport asks to see.
struct ViewRequest {
  Camera camera;
  DVec3 velocity{0};
  int width = 0;
  int rows = 0;
  OverlayChoice overlay = {};
  bool is_wireframe = false;
  std::uint64_t number = 0;  ///< For the caller to know its pictures by.
};

/// The chunks of a world that keeps being replaced. Those of the old one stay until the new one can be shown: at first
/// coarsely, and then in full detail. An OpenGL context must be current throughout.
class WorldSwapper {
 public:
  /// The chunks of one version, as one overlay colours them.
  struct Set {
    Version version;
    OverlayChoice overlay;
    std::optional<Legend> legend;
    std::unique_ptr<LiveView> view;
    bool is_rough;            ///< Whether it is to be shown as soon as it has a few chunks.
    bool is_urgent;           ///< Whether it is the first answer to a change.
    bool is_bare;             ///< Whether it lacks its objects.
    bool is_patched = false;  ///< Whether some of its chunks are from an earlier version.
  };

  void offer(Version version);
  /// Streams and uploads within a budget. Returns whether the picture has changed.
  bool update(const ViewRequest& request, double budget_seconds);

  /// Null until there is something to show.
  [[nodiscard]] const Set* shown() const { return shown_.get(); }
  /// Whether it shows the last version that it was offered, in all the detail that it wants.
  [[nodiscard]] bool is_settled() const;
  /// Whether a version is waiting that would be the first answer to a change.
  [[nodiscard]] bool owes_draft() const { return coming_ && coming_->is_urgent; }

 private:
  bool take_offer(const OverlayChoice& overlay);
  void begin(Version version, const OverlayChoice& overlay, bool is_rough, bool is_urgent);

  std::optional<Version> offered_;
  std::unique_ptr<Set> shown_;
  std::unique_ptr<Set> coming_;
  std::chrono::steady_clock::time_point begun_;
  bool are_objects_slow_ = false;  ///< If so, a change is first shown without them.
};

}  // namespace knoll

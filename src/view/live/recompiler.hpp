#pragma once

#include "base/background_thread.hpp"
#include "view/camera/shot.hpp"

namespace knoll {

/// Where the ground differs from before. Nothing stands for anywhere.
using Extent = std::optional<Ball>;

Extent united(const Extent& one, const Extent& other);

/// One state of a recipe that is being edited.
struct Revision {
  std::uint64_t number = 0;
  Recipe recipe;
  Loader loader = {};
  std::uint64_t files = 0;  ///< Another number whenever the loader may give other contents.
  Extent change = {};
};

/// A compiled revision.
struct Version {
  std::uint64_t revision = 0;
  World ground;  ///< To make chunks from.
  World style;   ///< For the look, materials and models. It may be a draft where `ground` is not.
  /// Equal for versions with the same chunks.
  std::uint64_t signature = 0;
  bool is_final = true;  ///< Otherwise another of the same revision follows.
  Extent change = {};
  /// The best view of it, if it is the first or has another size than the one before.
  std::optional<Shot> overview = {};
};

/// Compiles revisions on a thread of its own: a draft at once where that is quicker, and then the true world. It skips
/// and cancels those that are stale, and takes over from the last what has not changed.
class Recompiler {
 public:
  /// They are called on that thread.
  struct Listener {
    std::function<void(std::uint64_t revision, Result<Version>)> compiled;
    std::function<void(std::string_view stage, double share)> progress = {};
  };

  Recompiler(Listener listener, std::optional<double> max_memory);

  void submit(Revision revision);
  /// Cancels what is under way, and waits for that.
  void stop() { thread_.stop(); }

 private:
  void run();
  void compile(const Revision& revision);
  [[nodiscard]] bool is_stale();
  Version version_of(const Revision& revision, const World& world);

  Listener listener_;
  std::optional<double> max_memory_;
  std::optional<Version> last_final_;
  std::vector<double> last_size_;
  bool has_failed_ = false;
  std::optional<Revision> waiting_;
  BackgroundThread thread_;
};

}  // namespace knoll

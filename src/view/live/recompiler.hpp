#pragma once

#include "base/background_thread.hpp"
#include "view/camera/shot.hpp"

namespace knoll {

/// A ball around the ground that an edit changed. No value means that the ground may have changed anywhere.
using DirtyRegion = std::optional<Ball>;

DirtyRegion united(const DirtyRegion& one, const DirtyRegion& other);

/// One state of a recipe that is being edited.
struct Revision {
  std::uint64_t number = 0;
  Recipe recipe;
  Loader loader = {};
  std::uint64_t files = 0;  ///< Changes whenever the loader may return different file contents.
  DirtyRegion change = {};
};

/// A compiled revision.
struct Version {
  std::uint64_t revision = 0;
  World ground;  ///< The world to generate chunks from.
  World style;   ///< For the look, materials and models. It may be a draft where `ground` is not.
  /// Equal for versions with the same chunks.
  std::uint64_t signature = 0;
  bool is_final = true;  ///< If false, this is a draft, and the final version of the revision follows.
  DirtyRegion change = {};
  /// An overview shot. Only the first version has one, and any version whose size differs from the previous one's.
  std::optional<Shot> overview = {};
};

/// Compiles revisions on its own thread: first a draft, where that is quicker, and then the final world. A newer
/// revision replaces any that is waiting, and cancels a final compile. Unchanged results of the last final world are
/// reused.
class Recompiler {
 public:
  /// The callbacks run on the compiler's thread.
  struct Listener {
    std::function<void(std::uint64_t revision, Result<Version>)> compiled;
    std::function<void(std::string_view stage, double share)> progress = {};
  };

  Recompiler(Listener listener, std::optional<double> max_memory);

  void submit(Revision revision);
  /// Cancels the current compile, and blocks until the thread has ended.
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

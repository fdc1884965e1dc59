#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "scene/loader.hpp"

namespace knoll {

/// A hash of a world's inputs: its recipe and every file that it loads. Any edit changes it, whereas the world's own
/// hash only samples the generated world.
class Provenance {
 public:
  explicit Provenance(std::string_view recipe);

  /// Wraps a loader so that everything it loads is added to the hash. Compile the world with the result.
  [[nodiscard]] Loader watching(const Loader& loader) const;
  [[nodiscard]] std::uint64_t value() const { return *sum_; }

 private:
  std::shared_ptr<std::atomic<std::uint64_t>> sum_;
};

}  // namespace knoll

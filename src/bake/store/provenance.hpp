#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "scene/loader.hpp"

namespace knoll {

/// One number for all that a world is made from. Unlike the world's hash, which samples it, any edit changes this.
class Provenance {
 public:
  explicit Provenance(std::string_view recipe);

  /// The same loader, except that all it loads counts. Compile the world with it.
  [[nodiscard]] Loader watching(const Loader& loader) const;
  [[nodiscard]] std::uint64_t value() const { return *sum_; }

 private:
  std::shared_ptr<std::atomic<std::uint64_t>> sum_;
};

}  // namespace knoll

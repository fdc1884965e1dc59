#pragma once

#include <cstdint>

namespace knoll {

/// While it lives, the thread rounds to nearest and keeps denormals, whatever a game has set.
class ExactFloatMode {
 public:
  ExactFloatMode();
  ~ExactFloatMode();
  ExactFloatMode(const ExactFloatMode&) = delete;
  ExactFloatMode& operator=(const ExactFloatMode&) = delete;

 private:
  std::uint64_t previous_;
};

}  // namespace knoll

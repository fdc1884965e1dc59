#pragma once

#include <cstdint>

namespace knoll {

/// For the lifetime of this object, the calling thread rounds to nearest and keeps denormals. A game may have set
/// another floating-point mode, which would change the generated world.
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

#include "base/assert.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace knoll {

void assertion_failed(const char* condition, const char* file, int line) {
  fmt::print(stderr, "{}:{}: Knoll has a bug: this does not hold: {}\n", file, line, condition);
  std::abort();
}

}  // namespace knoll

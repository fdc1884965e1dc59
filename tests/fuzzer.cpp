// libFuzzer's way in. KNOLL_FUZZ names the target, whose examples are written into the current folder.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "fuzz/targets.hpp"

namespace {

const knoll::fuzz::Target& target() {
  static const knoll::fuzz::Target chosen = [] {
    const char* const name = std::getenv("KNOLL_FUZZ");
    const auto all = knoll::fuzz::targets();
    const auto found = std::ranges::find(all, name != nullptr ? name : "", &knoll::fuzz::Target::name);
    if (found == all.end()) throw std::invalid_argument("KNOLL_FUZZ must name a target of tests/fuzz/targets.cpp");
    return *found;
  }();
  return chosen;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose the names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  int count = 0;
  for (const std::string& example : target().examples())
    std::ofstream("example-" + std::to_string(count++), std::ios::binary) << example;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  target().run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)

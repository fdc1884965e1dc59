#pragma once

#include <cstdint>
#include <memory>

#include "base/diagnostic.hpp"

namespace knoll {

/// An OpenGL context with no window, current on the thread that made it. With no GPU, Mesa draws on the processor.
class HeadlessContext {
 public:
  enum class Api : std::uint8_t { any, embedded, desktop };

  static Result<std::unique_ptr<HeadlessContext>> create(Api api = Api::any);

  HeadlessContext(void* display, void* context) : display_(display), context_(context) {}
  ~HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;

 private:
  void* display_;
  void* context_;
};

}  // namespace knoll

#pragma once

// What stands between a C caller and the runtime. Inside `guarded` a bad argument is thrown, and comes out as a status.

#include <knoll/knoll.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/diagnostic.hpp"
#include "base/float_mode.hpp"
#include "base/scratch.hpp"
#include "base/vector.hpp"

namespace knoll::capi {

[[noreturn]] void fail(knoll_status status, Diagnostics faults);
/// Fails for a bad argument.
[[noreturn]] void refuse(std::string message, std::string hint = {});
/// Replaces the thread's diagnostics.
void report(Diagnostics diagnostics);
/// Reports the exception that is being handled.
knoll_status report_exception() noexcept;

/// The body of every entry point. `work` returns a status, or nothing for KNOLL_OK.
template <class Work>
knoll_status guarded(const Work& work) noexcept {
  const ExactFloatMode mode;
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return KNOLL_OK;
    } else {
      return work();
    }
  } catch (...) {
    return report_exception();
  }
}

template <class T>
T accepted(Result<T> result, knoll_status otherwise = KNOLL_ERROR_ARGUMENT) {
  if (!result) fail(otherwise, std::move(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// The calling thread's.
Scratch& scratch();

void check_not_null(const void* pointer, std::string_view name);
void check_index(std::size_t index, std::size_t count, std::string_view noun);
/// `least` is the size that the struct had in the first version of the header.
void check_size(std::size_t size, std::size_t least, std::string_view name);
/// The same for a struct from the caller, whose members beyond the `known` size must be zeros.
std::size_t checked_input_size(const void* input, std::size_t least, std::size_t known, std::string_view name);
void check_tag(const void* handle, std::uint64_t tag, std::string_view noun);

template <class T>
T& given(T* pointer, std::string_view name) {
  check_not_null(static_cast<const void*>(pointer), name);
  return *pointer;
}

/// Checked to be UTF-8.
std::string text_of(const char* text, std::string_view name);
std::string_view bytes_of(const void* bytes, std::size_t size);
DVec3 vector_of(const double* numbers, std::string_view name);

template <class Number, class Vector>
void put_vector(Number* numbers, const Vector& vector) {
  for (int axis = 0; axis < Vector::length(); ++axis) numbers[axis] = vector[axis];
}

/// When a member is added to a struct of knoll.h, this is specialised for it.
template <class T>
constexpr std::size_t first_size = sizeof(T);

/// A struct of the caller's that Knoll fills. The caller's header may be older or newer.
template <class T>
class Output {
 public:
  Output(T* target, std::size_t size, std::string_view name) : target_(target), size_(size) {
    check_not_null(target, name);
    check_size(size, first_size<T>, name);
  }

  void put(const T& value) const {
    std::memset(target_, 0, size_);
    std::memcpy(target_, &value, std::min(size_, sizeof value));
  }

 private:
  void* target_;
  std::size_t size_;
};

/// The body of an init function.
template <class T>
knoll_status initialise(T* target, std::size_t size, T defaults, std::string_view name) {
  defaults.size = static_cast<std::uint32_t>(size);
  return guarded([&] { Output(target, size, name).put(defaults); });
}

/// A struct that the caller filled, laid over the defaults.
template <class T>
T input_of(const void* input, T defaults, std::string_view name) {
  if (input != nullptr) std::memcpy(&defaults, input, checked_input_size(input, first_size<T>, sizeof(T), name));
  return defaults;
}

/// The start of each handle, by which one of another type is told. `Handle` has a `noun`.
template <class Handle>
class Tagged {
 public:
  static constexpr std::uint64_t tag() {
    std::uint64_t letters = 0x4B4E4F4C4C;
    for (const char letter : Handle::noun) letters = letters * 1'000'003 + static_cast<unsigned char>(letter);
    return letters;
  }

 private:
  friend Handle;
  Tagged() = default;

  [[maybe_unused]] std::uint64_t tag_ = tag();
};

template <class Handle>
Handle& opened(Handle* handle) {
  check_tag(handle, Handle::tag(), Handle::noun);
  return *handle;
}

/// Where a new handle goes. It is NULL until then.
template <class Handle>
Handle*& slot_for(Handle** slot, std::string_view name) {
  return given(slot, name) = nullptr;
}

template <class Handle>
knoll_status destroy(Handle* handle) {
  return guarded([&] {
    if (handle != nullptr) delete &opened(handle);
  });
}

}  // namespace knoll::capi

#pragma once

#include <any>

namespace knoll {

/// Holds a T that may be an incomplete type wherever the value is not accessed. A widely used header can thus have a
/// member of type T without including T's definition.
template <class T>
class Boxed {
 public:
  /// The value is `T{}` until it is first changed.
  T& operator*() { return value_.has_value() ? *std::any_cast<T>(&value_) : value_.emplace<T>(); }
  const T& operator*() const {
    static const T usual{};
    return value_.has_value() ? *std::any_cast<T>(&value_) : usual;
  }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

 private:
  std::any value_;
};

}  // namespace knoll

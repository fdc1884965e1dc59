#pragma once

#include <any>

namespace knoll {

/// A value whose type need only be known where it is used, which keeps a widely used header light.
template <class T>
class Boxed {
 public:
  /// It starts as `T{}`.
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

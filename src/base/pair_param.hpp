#pragma once

// Parameters of two numbers that have no height in any kind of world, such as a footprint. They are held as Axes
// whose `y` is 0, and the row's `choices` are what the two numbers are called.

#include "base/param.hpp"

namespace knoll {

template <class Member>
Param pair_param(std::string_view key, Member& member, std::vector<std::string> parts = {"x", "z"}) {
  Param row = param(key, member);
  row.choices = std::move(parts);
  return row;
}

inline bool is_pair(const Param& param) { return param.type == ParamType::axes && !param.choices.empty(); }

}  // namespace knoll

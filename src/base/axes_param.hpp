#pragma once

// Axes are usually [x, z] or [x, y, z]. These rows take only one of the two, and their `choices` are what the numbers
// are called.

#include "base/param.hpp"

namespace knoll {

/// For what has no height in any kind of world, such as a footprint. Its `y` stays 0.
template <class Member>
Param pair_param(std::string_view key, Member& member, std::vector<std::string> parts = {"x", "z"}) {
  Param row = param(key, member);
  row.choices = std::move(parts);
  return row;
}

/// For what would have to guess at a missing `y`, such as a rotation.
template <class Member>
Param triple_param(std::string_view key, Member& member) {
  return pair_param(key, member, {"x", "y", "z"});
}

inline bool is_pair(const Param& param) { return param.type == ParamType::axes && param.choices.size() == 2; }
inline bool is_triple(const Param& param) { return param.type == ParamType::axes && param.choices.size() == 3; }

}  // namespace knoll

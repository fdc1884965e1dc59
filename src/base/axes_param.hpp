#pragma once

// An Axes parameter usually accepts both [x, z] and [x, y, z]. The parameters here accept only one of the two forms,
// and use `Param::choices` to hold the names of the components.

#include "base/param.hpp"

namespace knoll {

/// A parameter with exactly two components, for a value that has no height in any kind of world, such as a footprint.
/// The member's `y` stays 0.
template <class Member>
Param pair_param(std::string_view key, Member& member, std::vector<std::string> parts = {"x", "z"}) {
  Param row = param(key, member);
  row.choices = std::move(parts);
  return row;
}

/// A parameter with exactly three components, for a value whose `y` has no sensible default, such as a rotation.
template <class Member>
Param triple_param(std::string_view key, Member& member) {
  return pair_param(key, member, {"x", "y", "z"});
}

inline bool is_pair(const Param& param) { return param.type == ParamType::axes && param.choices.size() == 2; }
inline bool is_triple(const Param& param) { return param.type == ParamType::axes && param.choices.size() == 3; }

}  // namespace knoll

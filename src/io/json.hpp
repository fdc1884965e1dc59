#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/vector.hpp"

namespace knoll {

/// It keeps the members of an object in the order in which they were added.
using Json = nlohmann::ordered_json;

/// On one line unless it has an `indent`. Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

inline Json json_of(const DVec3& v) { return {v.x, v.y, v.z}; }

}  // namespace knoll

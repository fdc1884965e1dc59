#pragma once

// What the names of nodes mean, by the conventions of Unity, Unreal and Godot.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/model.hpp"

namespace knoll::gltf {

struct Role {
  std::string stem = {};  ///< The name in lower case, without its level. It is the same for the levels of one thing.
  std::optional<unsigned> level = {};
  bool is_drawn = true;
  bool is_collider = false;

  [[nodiscard]] bool is_plain() const { return !level && !is_collider; }
};

Role role_in_name(std::string_view name);

/// The triangles of one node.
struct NodeParts {
  Role role;
  std::vector<ModelPart> parts;
};

/// Sorts the nodes into levels of detail and colliders.
Model model_from(std::vector<NodeParts> nodes);

}  // namespace knoll::gltf

#pragma once

#include <vector>

#include "scene/model.hpp"

namespace knoll {

/// What a rule does with its model, which bears on how it collides.
struct ModelUse {
  double largest_scale = 1;
  bool has_footprint = false;  ///< It is a building, or stands on a site.
};

/// The shapes that `Model::collider` asks for, or else those that suit the model. They are empty if it is not solid.
std::vector<CollisionShape> collision_shapes_of(const Model& model, const ModelUse& use);

}  // namespace knoll

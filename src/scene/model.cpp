#include "scene/model.hpp"

#include <algorithm>

namespace knoll {

float Model::footing() const {
  if (radius) return *radius;
  float top = 0;
  for (const ModelPart& part : parts) {
    for (const Vec3& position : part.mesh.positions) top = std::max(top, position.y);
  }
  float widest = 0;
  for (const ModelPart& part : parts) {
    for (const Vec3& position : part.mesh.positions)
      widest = std::max(widest, length(Vec3(position.x, 0, position.z)) * (position.y <= top / 10 ? 1.0F : 0.5F));
  }
  return widest;
}

float Model::reach() const {
  float furthest = 0;
  for (const ModelPart& part : parts) {
    for (const Vec3& position : part.mesh.positions) furthest = std::max(furthest, length(position));
  }
  return furthest;
}

}  // namespace knoll

#include "scene/model.hpp"

#include <algorithm>

namespace knoll {

float Model::reach() const {
  float furthest = 0;
  for (const ModelPart& part : parts) {
    for (const Vec3& position : part.mesh.positions) furthest = std::max(furthest, length(position));
  }
  return furthest;
}

}  // namespace knoll

#include "space.hpp"

#include <glm/gtc/quaternion.hpp>

namespace knoll::godot {

Point Space::to_world(const Value& vector) const {
  const Vector3 own = vector.vector();
  return {origin[0] + own[0], origin[1] + own[1], origin[2] + own[2]};
}

Vector3 Space::from_world(const double* point) const {
  return vector_of(Point{point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]}.data());
}

knoll_area Space::area_of(const Value& center, const Value& width, const Value& length) const {
  const Point middle = to_world(center);
  return {{middle[0], middle[1], middle[2]}, {width.number(), length.number()}};
}

Value Space::value_of(const knoll_object& object) const {
  return Value::dictionary({{"id", object.id},
                            {"rule", object.rule},
                            {"transform", transform_of(object.rotation, object.scale, from_world(object.position))}});
}

Value Space::value_of(std::span<const knoll_object> objects) const {
  std::vector<Value> all;
  all.reserve(objects.size());
  for (const knoll_object& object : objects) all.push_back(value_of(object));
  return Value::array(all);
}

Transform transform_of(const float* rotation, float scale, const Vector3& origin) {
  const glm::mat3 m = glm::mat3_cast(glm::quat(rotation[3], rotation[0], rotation[1], rotation[2])) * scale;
  return {m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y, m[0].z, m[1].z, m[2].z, origin[0], origin[1], origin[2]};
}

}  // namespace knoll::godot

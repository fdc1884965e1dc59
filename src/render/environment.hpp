#pragma once

#include "scene/camera.hpp"

namespace knoll {

/// Sets the uniforms of the camera, the air, the light and the water in the program in use.
/// `rows` is the height of the image being drawn, and `albedo` the usual colour of the ground.
void apply_environment(const Camera& camera, const Surroundings& around, int rows, const Vec3& albedo);

}  // namespace knoll

#pragma once

#include "render/renderer.hpp"
#include "view/shot.hpp"

namespace knoll {

struct StillRequest {
  Shot shot;
  int width = 1600;
  int rows = 900;
  std::optional<Color> background = {};
};

/// Makes every chunk that a shot needs, and draws them. An OpenGL context is current, and the renderer has the
/// world's quality and materials.
Result<Image> render_still(const World& world, Renderer& renderer, const StillRequest& request, const Jobs& jobs);

}  // namespace knoll

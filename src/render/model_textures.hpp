#pragma once

#include <map>
#include <tuple>

#include "render/gl.hpp"
#include "scene/model.hpp"

namespace knoll {

/// The textures of models in the graphics card's memory. Parts and levels that share an image share its texture.
class ModelTextures {
 public:
  /// The texture's OpenGL name, or 0 without an image. If `cutoff` is above 0, the alpha of each mipmap is the share of
  /// its area that is no hole. One that is too large for the driver is halved until it fits. An image must not be freed
  /// before the last call, since it is known by its address.
  GLuint upload(const Image* image, const Sampler& sampler, Encoding encoding, float cutoff = 0);

 private:
  std::map<std::tuple<const Image*, Sampler::Wrap, Sampler::Wrap, bool, Encoding, float>, gl::Object> textures_;
};

}  // namespace knoll

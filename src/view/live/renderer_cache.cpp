#include "view/live/renderer_cache.hpp"

#include "render/context.hpp"
#include "view/stills/still.hpp"

namespace knoll {

Result<std::shared_ptr<void>> enter_headless_gl() {
  return HeadlessContext::create().map([](auto context) { return std::shared_ptr<void>(std::move(context)); });
}

Result<Renderer*> RendererCache::renderer_of(const World& world) {
  const std::vector<Material> materials = world.materials(textures_);
  const std::vector<Model> models = models_of(world);
  const Quality quality = world.settings().look.quality;
  if (renderer_ && renderer_->reuse_for(quality, materials, models)) return renderer_.get();
  renderer_.reset();
  return Renderer::create(quality, materials, models).map([&](std::unique_ptr<Renderer> made) {
    renderer_ = std::move(made);
    return renderer_.get();
  });
}

}  // namespace knoll

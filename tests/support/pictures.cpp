#include "support/pictures.hpp"

#include "support/worlds.hpp"

namespace knoll::test {

Image picture_of(const World& world, const StillRequest& request, HeadlessContext::Api api) {
  const auto context = must(HeadlessContext::create(api));
  const auto renderer = must(renderer_for(world));
  return must(render_still(world, *renderer, request, {}));
}

Vec3 color_near(const Image& image, std::size_t column, std::size_t row) {
  Vec3 sum(0);
  for (std::size_t i = 0; i < 25; ++i) sum += color_at(image, column + i % 5 - 2, row + i / 5 - 2, Encoding::linear);
  return sum / 25.0F;
}

double difference(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.values.size(); ++i) sum += std::abs(a.values[i] - b.values[i]);
  return sum / static_cast<double>(a.values.size());
}

}  // namespace knoll::test

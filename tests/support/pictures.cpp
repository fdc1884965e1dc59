#include "support/pictures.hpp"

#include <algorithm>
#include <cmath>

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

Likeness likeness(const Image& wanted, const Image& other) {
  const auto contrast = [](const Image& image, std::size_t block) {
    const auto grey = [&](std::size_t x, std::size_t y) {
      return dot(color_at(image, x, y, Encoding::linear), Vec3(85));
    };
    const std::size_t width = image.width / 32;
    const std::size_t rows = image.rows / 18;
    double sum = 0;
    for (std::size_t i = 0; i < width * rows; ++i) {
      const std::size_t x = std::min(block % 32 * width + i % width, image.width - 2);
      const std::size_t y = std::min(block / 32 * rows + i / width, image.rows - 2);
      sum += std::fabs(grey(x + 1, y) - grey(x, y)) + std::fabs(grey(x, y + 1) - grey(x, y));
    }
    return sum / static_cast<double>(width * rows);
  };
  std::vector<double> ratios;
  for (std::size_t block = 0; block < std::size_t{32} * 18; ++block) {
    if (contrast(wanted, block) > 2) ratios.push_back(contrast(other, block) / contrast(wanted, block));
  }
  std::ranges::sort(ratios);
  return {difference(resized(wanted, 32, 18, Encoding::linear), resized(other, 32, 18, Encoding::linear)),
          ratios.at(ratios.size() / 2)};
}

}  // namespace knoll::test

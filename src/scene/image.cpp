#include "scene/image.hpp"

#include <algorithm>
#include <array>

#include "base/exact.hpp"
#include "scene/color.hpp"

namespace knoll {
namespace {

/// Reads an image's pixels in linear light.
class PixelReader {
 public:
  PixelReader(const Image& image, Encoding encoding) : image_(image), step_(image.channels < 3 ? 0 : 1) {
    static const std::array<std::array<float, 256>, 2> tables = both_tables();
    table_ = tables[encoding == Encoding::srgb ? 1 : 0].data();
  }

  [[nodiscard]] Vec3 at(std::size_t column, std::size_t row) const {
    const std::uint8_t* const bytes = &image_.at(column, row);
    return {table_[bytes[0]], table_[bytes[step_]], table_[bytes[2 * step_]]};
  }

 private:
  static std::array<std::array<float, 256>, 2> both_tables() {
    std::array<std::array<float, 256>, 2> tables{};
    for (std::size_t byte = 0; byte < 256; ++byte) {
      tables[0][byte] = static_cast<float>(byte) / 255;
      tables[1][byte] = to_linear(static_cast<std::uint8_t>(byte));
    }
    return tables;
  }

  const Image& image_;
  std::size_t step_;
  const float* table_;
};

}  // namespace

std::size_t value_count(std::size_t width, std::size_t rows, std::size_t channels) {
  if (width == 0 || rows == 0) return 0;
  return channels > SIZE_MAX / width / rows ? SIZE_MAX : width * rows * channels;
}

Vec3 color_at(const Image& image, std::size_t column, std::size_t row, Encoding encoding) {
  return PixelReader(image, encoding).at(column, row);
}

void set_color(Image& image, std::size_t column, std::size_t row, const Vec3& color, Encoding encoding) {
  const auto encoded = [&](float value) { return encoding == Encoding::srgb ? to_srgb(value) : to_byte(value); };
  const std::array bytes{encoded(color.x), encoded(color.y), encoded(color.z)};
  std::uint8_t* const pixel = &image.at(column, row);
  for (std::size_t channel = 0, count = std::min<std::size_t>(image.channels, 3); channel < count; ++channel)
    pixel[channel] = bytes[channel];
}

Vec3 sample_tiled(const Image& image, double u, double v, Encoding encoding) {
  const double x = (u - std::floor(u) + 1) * static_cast<double>(image.width) - 0.5;
  const double y = (v - std::floor(v) + 1) * static_cast<double>(image.rows) - 0.5;
  const auto column = static_cast<std::uint32_t>(x);
  const auto row = static_cast<std::uint32_t>(y);
  const auto wrapped = [](std::uint32_t index, std::size_t size) { return index % static_cast<std::uint32_t>(size); };
  const std::size_t left = wrapped(column, image.width);
  const std::size_t right = left + 1 < image.width ? left + 1 : 0;
  const std::size_t top = wrapped(row, image.rows);
  const PixelReader pixels(image, encoding);
  const auto along = [&](std::size_t line) {
    return mix(pixels.at(left, line), pixels.at(right, line), static_cast<float>(x - column));
  };
  return mix(along(top), along(top + 1 < image.rows ? top + 1 : 0), static_cast<float>(y - row));
}

Vec3 mean_color(const Image& image) {
  Vec3 mean;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    std::array<std::uint32_t, 256> counts{};
    for (std::size_t i = image.channels < 3 ? 0 : channel; i < image.values.size(); i += image.channels)
      ++counts[image.values[i]];
    double sum = 0;
    for (std::size_t byte = 0; byte < counts.size(); ++byte)
      sum += counts[byte] * double{to_linear(static_cast<std::uint8_t>(byte))};
    mean[static_cast<int>(channel)] = static_cast<float>(sum / static_cast<double>(image.width * image.rows));
  }
  return mean;
}

Image resized(const Image& image, std::size_t width, std::size_t rows, Encoding encoding) {
  if (image.width == width && image.rows == rows && image.channels == 3) return image;
  Image result(width, rows, 3);
  const PixelReader pixels(image, encoding);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t left = column * image.width / width;
      const std::size_t top = row * image.rows / rows;
      const std::size_t right = std::max(left + 1, (column + 1) * image.width / width);
      const std::size_t bottom = std::max(top + 1, (row + 1) * image.rows / rows);
      DVec3 sum(0);
      for (std::size_t y = top; y < bottom; ++y) {
        for (std::size_t x = left; x < right; ++x) sum += pixels.at(x, y);
      }
      set_color(result, column, row, sum / static_cast<double>((right - left) * (bottom - top)), encoding);
    }
  }
  return result;
}

}  // namespace knoll

#include "io/images/image_file.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <variant>

#include "base/exact.hpp"
#include "io/codecs/png.hpp"
#include "io/gdal/reader.hpp"
#include "io/images/raster_file.hpp"
#include "scene/color.hpp"
#include "scene/texture_names.hpp"

namespace knoll {
namespace {

Image picture_of(const Raster& raster, bool is_color) {
  return std::visit(
      [&]<class Sample>(const Grid<Sample>& grid) {
        constexpr bool is_float = std::is_floating_point_v<Sample>;
        const float white = is_float ? 1 : std::ldexp(1.0F, raster.bits) - 1;
        Image image(grid.width, grid.rows, grid.channels);
        for (std::size_t i = 0; i < grid.values.size(); ++i) {
          const float stored = static_cast<float>(grid.values[i]) / white;
          const float share = stored > 0 ? std::min(stored, 1.0F) : 0;
          const bool is_light = is_float && is_color && (grid.channels % 2 == 1 || (i + 1) % grid.channels != 0);
          image.values[i] = is_light ? to_srgb(share) : to_byte(share);
        }
        return image;
      },
      raster.samples);
}

}  // namespace

Result<Image> decode_image(std::string_view bytes) {
  if (is_png(bytes)) return decode_png<std::uint8_t>(bytes);
  if (bytes.empty()) return failure("it is empty", "save or download it again");
  return decode_with_gdal(bytes).map([](const Raster& raster) { return picture_of(raster, true); });
}

Result<Image> read_image(const std::filesystem::path& path) {
  const MapRole role = role_by_name(path.string());
  return read_raster(path).map(
      [&](const Raster& raster) { return picture_of(raster, role == MapRole::color || role == MapRole::unknown); });
}

}  // namespace knoll

#include "io/geotiff_tags.hpp"

#include <tiffio.h>

#include <array>
#include <cstring>
#include <span>
#include <string>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "io/geography.hpp"

namespace knoll {
namespace {

enum class Tag : std::uint16_t {
  pixel_scale = 33550,
  tiepoints = 33922,
  transformation = 34264,
  keys = 34735,
  key_numbers = 34736,
  gdal_metadata = 42112,
  gdal_nodata = 42113,
};

enum class Key : std::uint16_t {
  model_type = 1024,
  projection = 3072,
  linear_unit = 3076,
  linear_unit_size = 3077,
  vertical_system = 4096,
  vertical_unit = 4099,
};

constexpr double foot = 0.3048;
constexpr double survey_foot = 1200.0 / 3937;

/// The values of a tag, or none if it is absent or of another type. The arguments that TIFFGetField takes depend on
/// whether libtiff, or another library in the process, has registered the tag.
template <class T>
std::span<const T> values_of(TIFF* file, Tag tag, TIFFDataType type) {
  const auto number = static_cast<std::uint32_t>(tag);
  const TIFFField* field = TIFFFindField(file, number, TIFF_ANY);
  if (field == nullptr || TIFFFieldDataType(field) != type) return {};
  const T* values = nullptr;
  const auto counted = [&](auto count) {
    const bool found = TIFFGetField(file, number, &count, &values) != 0 && values != nullptr;
    return found ? std::span(values, count) : std::span<const T>();
  };
  if (TIFFFieldPassCount(field) != 0) {
    return TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? counted(std::uint32_t{0}) : counted(std::uint16_t{0});
  }
  if constexpr (std::is_same_v<T, char>) {
    if (TIFFGetField(file, number, &values) != 0 && values != nullptr) return {values, std::strlen(values)};
  }
  return {};
}

std::string_view text_of(TIFF* file, Tag tag) {
  const std::span<const char> letters = values_of<char>(file, tag, TIFF_ASCII);
  const std::string_view text(letters.data(), letters.size());
  return text.substr(0, text.find('\0'));
}

/// The first band's item with a role, in GDAL's `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
std::string_view metadata_item(std::string_view xml, const std::string& role) {
  const std::string opening = R"(sample="0" role=")" + role + "\">";
  const std::size_t start = xml.find(opening);
  if (start == std::string_view::npos) return {};
  xml.remove_prefix(start + opening.size());
  return xml.substr(0, xml.find('<'));
}

/// 0 if the key is absent.
double key_of(TIFF* file, Key key) {
  const auto keys = values_of<std::uint16_t>(file, Tag::keys, TIFF_SHORT);
  const auto numbers = values_of<double>(file, Tag::key_numbers, TIFF_DOUBLE);
  // After a header, each entry is a key, the tag that holds its value, a count, and the value or its index.
  for (std::size_t i = 4; i + 4 <= keys.size(); i += 4) {
    if (Key{keys[i]} != key) continue;
    if (keys[i + 1] == 0) return keys[i + 3];
    if (Tag{keys[i + 1]} == Tag::key_numbers && keys[i + 3] < numbers.size()) return numbers[keys[i + 3]];
  }
  return 0;
}

/// Metres in the unit of length that has this EPSG code. Unknown codes count as metres.
double metres_in_unit(double code) {
  if (code == 9002) return foot;
  if (code == 9003) return survey_foot;
  return code == 9036 ? 1000 : 1;
}

double metres_in_height_unit(TIFF* file, std::string_view metadata) {
  const std::string name = lower_case(metadata_item(metadata, "unittype"));
  if (name == "ft" || name == "foot" || name == "feet") return foot;
  if (name == "us survey foot" || name == "ftus" || name == "us-ft") return survey_foot;
  // GeoTIFF 1.1 leaves the unit to the system's code. These are NGVD29, NAVD88 and mean sea level in feet.
  const double system = key_of(file, Key::vertical_system);
  if (system == 5702 || system == 6360 || system == 8052) return survey_foot;
  if (system == 8228 || system == 8050) return foot;
  return name == "cm" ? 0.01 : metres_in_unit(key_of(file, Key::vertical_unit));
}

/// From pixels to the map's own units, east and north.
struct MapAxes {
  DVec2 corner;
  DVec2 across;
  DVec2 down;
};

std::optional<MapAxes> map_axes(TIFF* file) {
  const auto scale = values_of<double>(file, Tag::pixel_scale, TIFF_DOUBLE);
  const auto tie = values_of<double>(file, Tag::tiepoints, TIFF_DOUBLE);
  const auto matrix = values_of<double>(file, Tag::transformation, TIFF_DOUBLE);
  if (scale.size() >= 2) {
    const DVec2 corner = tie.size() >= 6 ? DVec2(tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]) : DVec2(0);
    return MapAxes{corner, {scale[0], 0}, {0, -scale[1]}};
  }
  if (matrix.size() == 16) return MapAxes{{matrix[3], matrix[7]}, {matrix[0], matrix[4]}, {matrix[1], matrix[5]}};
  return std::nullopt;
}

std::optional<DVec2> cell_in_metres(TIFF* file, const MapAxes& axes, const DVec2& middle) {
  constexpr double geographic = 2;
  const double projection = key_of(file, Key::projection);
  const double own_unit = key_of(file, Key::linear_unit_size);
  DVec2 unit(own_unit > 0 ? own_unit : metres_in_unit(key_of(file, Key::linear_unit)));
  if (key_of(file, Key::model_type) == geographic) {
    if (!(std::fabs(middle.y) < 90)) return std::nullopt;
    unit = metres_of_degrees({1, 1}, middle.y);
  } else if ((projection == 3857 || projection == 3395) && std::isfinite(middle.y)) {
    unit *= mercator_scale(middle.y);
  }
  const DVec2 cell(length(DVec3(axes.across * unit, 0)), length(DVec3(axes.down * unit, 0)));
  const auto is_sane = [](double metres) { return metres > 1e-6 && metres < 1e7; };
  return is_sane(cell.x) && is_sane(cell.y) ? std::optional(cell) : std::nullopt;
}

}  // namespace

GeoTags read_geo_tags(tiff* file, std::size_t width, std::size_t rows) {
  GeoTags tags;
  const std::string_view metadata = text_of(file, Tag::gdal_metadata);
  const double height_unit = metres_in_height_unit(file, metadata);
  tags.scale = parse_float(metadata_item(metadata, "scale")).value_or(1) * height_unit;
  tags.offset = parse_float(metadata_item(metadata, "offset")).value_or(0) * height_unit;
  tags.nodata = parse_float(text_of(file, Tag::gdal_nodata));

  std::uint16_t orientation = ORIENTATION_TOPLEFT;
  TIFFGetField(file, TIFFTAG_ORIENTATION, &orientation);
  tags.is_south_first = orientation == ORIENTATION_BOTLEFT || orientation == ORIENTATION_BOTRIGHT;
  tags.is_east_first = orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT;
  if (const std::optional<MapAxes> axes = map_axes(file)) {
    const DVec2 diagonal = axes->across * static_cast<double>(width) + axes->down * static_cast<double>(rows);
    tags.is_georeferenced = true;
    tags.cell = cell_in_metres(file, *axes, axes->corner + diagonal * 0.5);
    tags.is_south_first = axes->down.y > 0;
    tags.is_east_first = axes->across.x < 0;
  }
  return tags;
}

}  // namespace knoll

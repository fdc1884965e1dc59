#include "io/gdal/tiff.hpp"

#include <cpl_vsi.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "base/assert.hpp"
#include "io/files.hpp"
#include "io/gdal/library.hpp"

namespace knoll {
namespace {

void set_place(GDALDatasetH dataset, const Georeference& place) {
  const DVec2 corner = place.to_map(DVec2(-0.5));
  std::array terms{corner.x, place.across.x, place.down.x, corner.y, place.across.y, place.down.y};
  KNOLL_GDAL(GDALSetGeoTransform)(dataset, terms.data());
  const gdal::System system = gdal::system_of(place.system);
  if (system) KNOLL_GDAL(GDALSetSpatialRef)(dataset, system.get());
}

bool encode_tiff(const std::string& name, const Grid<float>& grid, const std::optional<Georeference>& place) {
  const auto width = static_cast<int>(grid.width);
  const gdal::Dataset dataset(KNOLL_GDAL(GDALCreate)(KNOLL_GDAL(GDALGetDriverByName)("GTiff"), name.c_str(), width,
                                                     static_cast<int>(grid.rows), 1, GDT_Float32, nullptr));
  if (!dataset) return false;
  if (place) set_place(dataset.get(), *place);
  GDALRasterBandH band = KNOLL_GDAL(GDALGetRasterBand)(dataset.get(), 1);
  KNOLL_GDAL(GDALSetRasterUnitType)(band, "metre");
  std::vector<float> line(grid.width);
  for (std::size_t row = 0; row < grid.rows; ++row) {
    std::copy_n(&grid.at(0, row), grid.width, line.begin());
    if (KNOLL_GDAL(GDALRasterIO)(band, GF_Write, 0, static_cast<int>(row), width, 1, line.data(), width, 1, GDT_Float32,
                                 0, 0) != CE_None)
      return false;
    // GDAL's cache is shared between threads, so the order in which it wrote the rows itself would vary.
    if (row % 64 == 63) KNOLL_GDAL(GDALFlushRasterCache)(band);
  }
  return true;
}

}  // namespace

Status write_tiff(const std::filesystem::path& path, const Grid<float>& grid,
                  const std::optional<Georeference>& place) {
  KNOLL_ASSERT(grid.channels == 1);
  if (Status loaded = gdal::load(); !loaded) return loaded;
  const gdal::Faults faults;
  // It is made in memory so that `write_file` can name the cause of a failure, and wait for the disk.
  const gdal::MemoryFile file(".tif");
  if (!encode_tiff(file.name, grid, place) || !faults.first.empty())
    return failure("GDAL could not encode the heights: " + faults.first);
  vsi_l_offset length = 0;
  const GByte* const bytes = KNOLL_GDAL(VSIGetMemFileBuffer)(file.name.c_str(), &length, 0);
  return write_file(path, std::string_view(reinterpret_cast<const char*>(bytes), length));
}

}  // namespace knoll

#pragma once

#include <string>

#include "base/diagnostic.hpp"
#include "io/gdal/library.hpp"

namespace knoll::gdal {

/// A netCDF, HDF or GeoPackage file may hold several grids. This gives GDAL's name for the one called `wanted`, or if
/// that is empty for the only one that is called as heights are. It is empty if the open dataset is that grid itself.
Result<std::string> variable_in(GDALDatasetH dataset, const std::string& wanted);

}  // namespace knoll::gdal

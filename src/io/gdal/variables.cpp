#include "io/gdal/variables.hpp"

#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

namespace knoll::gdal {
namespace {

bool is_called_height(const std::string& variable) {
  constexpr std::array<std::string_view, 9> usual{"z",    "elevation",  "elev",       "height", "altitude",
                                                  "topo", "topography", "bathymetry", "dem"};
  return std::ranges::count(usual, lower_case(variable.substr(variable.rfind('/') + 1))) > 0;
}

}  // namespace

Result<std::string> variable_in(GDALDatasetH dataset, const std::string& wanted) {
  const bool has_pixels = KNOLL_GDAL(GDALGetRasterCount)(dataset) > 0;
  if (has_pixels) {
    const char* const own =
        KNOLL_GDAL(GDALGetMetadataItem)(KNOLL_GDAL(GDALGetRasterBand)(dataset, 1), "NETCDF_VARNAME", nullptr);
    if (wanted.empty() || (own != nullptr && wanted == own)) return std::string();
  }
  std::vector<std::string> variables;
  std::vector<std::string> matches;
  const auto* const listed = KNOLL_GDAL(GDALGetMetadata)(dataset, "SUBDATASETS");
  while (const char* const name =
             KNOLL_GDAL(CSLFetchNameValue)(listed, fmt::format("SUBDATASET_{}_NAME", variables.size() + 1).c_str())) {
    std::string variable = name;
    variable.erase(0, variable.find_first_not_of("/\"", variable.rfind(':') + 1));
    std::erase(variable, '"');
    if (wanted.empty() ? is_called_height(variable) : variable == wanted) matches.emplace_back(name);
    variables.push_back(variable);
  }
  if (matches.size() == 1) return matches[0];
  if (variables.empty()) {
    if (wanted.empty()) return std::string();
    return failure(fmt::format("it holds one grid, which is not called '{}'", wanted), "end the path before the colon");
  }
  constexpr std::size_t most_listed = 20;
  variables.resize(std::min(variables.size(), most_listed));
  const std::filesystem::path path = KNOLL_GDAL(GDALGetDescription)(dataset);
  return failure(
      fmt::format("it holds {}: {}", wanted.empty() ? "several grids" : "no grid of that name, but has these",
                  fmt::join(variables, ", ")),
      fmt::format(R"(name one after a colon, as in "{}:{}")", path.filename().string(), variables[0]));
}

}  // namespace knoll::gdal

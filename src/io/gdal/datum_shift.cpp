#include "io/gdal/datum_shift.hpp"

#include <proj.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <new>

namespace knoll::gdal {
namespace {

/// Owns an object of PROJ's, which `destroy` frees.
template <class Object, class Destroy>
std::unique_ptr<Object, Destroy> owned(Object* object, Destroy destroy) {
  return {object, destroy};
}

auto owned(PJ* object) { return owned(object, KNOLL_GDAL(proj_destroy)); }

bool uses_grids(PJ_CONTEXT* context, const PJ* operation) {
  return KNOLL_GDAL(proj_coordoperation_get_grid_used_count)(context, operation) > 0;
}

/// PROJ's form of a system, without any grid that its file has bound to it.
auto unbound(PJ_CONTEXT* context, const System& system) {
  auto whole = owned(KNOLL_GDAL(proj_create)(context, text_of(system.get()).c_str()));
  if (whole && KNOLL_GDAL(proj_get_type)(whole.get()) == PJ_TYPE_BOUND_CRS &&
      uses_grids(context, owned(KNOLL_GDAL(proj_crs_get_coordoperation)(context, whole.get())).get()))
    whole = owned(KNOLL_GDAL(proj_get_source_crs)(context, whole.get()));
  return whole;
}

/// West, south, east and north around a map, in whole degrees. Nothing if it goes far round the planet.
std::optional<std::array<double, 4>> degrees_around(const System& system, const Georeference& place,
                                                    const DVec2& pixels) {
  std::array corners{DVec2(0, 0), DVec2(1, 0), DVec2(0, 1), DVec2(1, 1)};
  for (DVec2& corner : corners) corner = place.to_map(corner * pixels);
  if (!transform(system, degrees_of(system), corners) || !std::ranges::all_of(corners, [](const DVec2& corner) {
        return std::fabs(corner.x) <= 180 && std::fabs(corner.y) <= 90;
      }))
    return std::nullopt;
  const auto [west, east] = std::ranges::minmax(corners, {}, [](const DVec2& corner) { return corner.x; });
  const auto [south, north] = std::ranges::minmax(corners, {}, [](const DVec2& corner) { return corner.y; });
  if (east.x - west.x > 180) return std::nullopt;
  // Corners often lie on whole degrees, where the last bit would decide which way they round.
  constexpr double margin = 0.0123;
  return std::array{std::max(std::floor(west.x - margin), -180.0), std::max(std::floor(south.y - margin), -90.0),
                    std::min(std::ceil(east.x + margin), 180.0), std::min(std::ceil(north.y + margin), 90.0)};
}

}  // namespace

std::optional<Pipeline> pipeline_without_grids(const System& from, const System& to, const Georeference& place,
                                               const DVec2& pixels) {
  if (KNOLL_GDAL(OSRIsSameGeogCS)(from.get(), to.get()) != 0) return Pipeline{};
  const auto session = owned(KNOLL_GDAL(proj_context_create)(), KNOLL_GDAL(proj_context_destroy));
  PJ_CONTEXT* const context = session.get();
  if (context == nullptr) throw std::bad_alloc();
  KNOLL_GDAL(proj_log_level)(context, PJ_LOG_NONE);
  KNOLL_GDAL(proj_context_set_enable_network)(context, 0);
  const auto source = unbound(context, from);
  const auto target = unbound(context, to);
  const auto search = owned(KNOLL_GDAL(proj_create_operation_factory_context)(context, nullptr),
                            KNOLL_GDAL(proj_operation_factory_context_destroy));
  if (!source || !target || !search) return std::nullopt;
  KNOLL_GDAL(proj_operation_factory_context_set_grid_availability_use)
  (context, search.get(), PROJ_GRID_AVAILABILITY_IGNORED);
  KNOLL_GDAL(proj_operation_factory_context_set_spatial_criterion)
  (context, search.get(), PROJ_SPATIAL_CRITERION_PARTIAL_INTERSECTION);
  // Between some datums, such as NAD27 and NAD83, the only way without a grid leads through a third.
  KNOLL_GDAL(proj_operation_factory_context_set_allow_use_intermediate_crs)
  (context, search.get(), PROJ_INTERMEDIATE_CRS_USE_ALWAYS);
  if (const auto area = degrees_around(from, place, pixels)) {
    const auto [west, south, east, north] = *area;
    KNOLL_GDAL(proj_operation_factory_context_set_area_of_interest)(context, search.get(), west, south, east, north);
  }
  const auto found = owned(KNOLL_GDAL(proj_create_operations)(context, source.get(), target.get(), search.get()),
                           KNOLL_GDAL(proj_list_destroy));
  // The best come first.
  for (int i = 0; found && i < KNOLL_GDAL(proj_list_get_count)(found.get()); ++i) {
    const auto operation = owned(KNOLL_GDAL(proj_list_get)(context, found.get(), i));
    if (uses_grids(context, operation.get())) continue;
    if (const char* const steps = KNOLL_GDAL(proj_as_proj_string)(context, operation.get(), PJ_PROJ_5, nullptr))
      return Pipeline{steps};
  }
  return std::nullopt;
}

}  // namespace knoll::gdal

#include "world/color_map/color_map.hpp"

#include <fmt/format.h>

#include "capi/handles.hpp"
#include "capi/jobs.hpp"

using namespace knoll;
using namespace knoll::capi;

namespace {

knoll_map_options default_map_options() {
  knoll_map_options options{};
  options.size = sizeof options;
  options.width = options.rows = 512;
  options.ceiling = ColorMapRequest().ceiling;
  return options;
}

}  // namespace

knoll_status knoll_map_options_init(knoll_map_options* options, size_t size) {
  return initialise(options, size, default_map_options(), "options");
}

knoll_status knoll_world_draw_map(const knoll_world* world, const knoll_map_options* options, uint8_t* pixels,
                                  size_t size) {
  return guarded([&] {
    const auto now = checked_handle(world).live->now();
    const knoll_map_options own = input_of(options, default_map_options(), "options");
    ColorMapRequest request{.width = own.width, .rows = own.rows, .ceiling = own.ceiling};
    if (own.area.size[0] != 0 || own.area.size[1] != 0) request.area = ground_rect_of(&own.area);
    unwrap(check_color_map(*now, request));
    check_not_null(pixels, "pixels");
    if (const std::size_t needed = 4 * request.width * request.rows; size != needed)
      refuse(fmt::format("a map of {} by {} pixels has {} bytes, not {}", own.width, own.rows, needed, size));
    std::atomic<bool> is_cancelled = false;
    const Jobs jobs = jobs_of({own.threads, own.submit, own.progress, own.user}, is_cancelled);
    const Image image = unwrap(color_map(*now, request, world->live->materials(), jobs), KNOLL_ERROR_CANCELLED);
    std::ranges::copy(image.values, pixels);
  });
}

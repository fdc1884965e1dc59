// Brushes, and the removal of objects.

#include "world/edits/digging.hpp"

#include <fmt/format.h>

#include "capi/handles.hpp"
#include "capi/report.hpp"
#include "world/edits/edits.hpp"

using namespace knoll;
using namespace knoll::capi;

namespace {

knoll_brush usual_brush() {
  knoll_brush brush{};
  brush.radius = 1;
  brush.rotation[3] = 1;
  return brush;
}

Brush brush_of(const knoll_brush* input) {
  check_not_null(input, "brush");
  const knoll_brush brush = input_of(input, usual_brush(), "brush");
  if (brush.action > KNOLL_FLATTEN)
    refuse(fmt::format("a brush has no action {}", brush.action),
           "use KNOLL_DIG, KNOLL_FILL, KNOLL_PAINT or KNOLL_FLATTEN");
  if (brush.shape > KNOLL_CAPSULE)
    refuse(fmt::format("a brush has no shape {}", brush.shape), "use KNOLL_SPHERE, KNOLL_BOX or KNOLL_CAPSULE");
  return {.action = static_cast<Brush::Action>(brush.action),
          .shape = static_cast<Brush::Shape>(brush.shape),
          .position = vector_of(brush.position, "position"),
          .end = vector_of(brush.end, "end"),
          .radius = brush.radius,
          .size = vector_of(brush.box_size, "box_size"),
          .rotation = std::to_array(brush.rotation),
          .material = brush.material,
          .removes_loose = brush.removes_loose != 0};
}

}  // namespace

void capi::edit_and_report(LiveWorld& live, knoll_report** report,
                           const std::function<BrushResult(const World&)>& edit) {
  std::unique_ptr<knoll_report> made;
  live.edit([&](const World& now) {
    BrushResult dug = edit(now);
    made = std::make_unique<knoll_report>(dug);
    return std::move(dug.world);
  });
  if (report != nullptr) *report = made.release();
}

knoll_status knoll_brush_init(knoll_brush* brush, size_t size) {
  return initialise(brush, size, usual_brush(), "brush");
}

knoll_status knoll_world_brush(knoll_world* world, const knoll_brush* brush, knoll_report** report) {
  return guarded([&] {
    if (report != nullptr) *report = nullptr;
    edit_and_report(*checked_handle(world).live, report,
                    [&](const World& now) { return unwrap(with_brush(now, brush_of(brush), scratch())); });
  });
}

knoll_status knoll_report_get_info(const knoll_report* report, knoll_report_info* info, size_t size) {
  return guarded([&] {
    const knoll_report& own = checked_handle(report);
    Output(info, size, "info")
        .put({.removed = own.removed.data(),
              .added = own.added,
              .undermined = own.undermined.data(),
              .loose = own.loose.data(),
              .material_count = static_cast<std::uint32_t>(own.removed.size()),
              .undermined_count = static_cast<std::uint32_t>(own.undermined.size()),
              .loose_count = static_cast<std::uint32_t>(own.loose.size())});
  });
}

knoll_status knoll_report_destroy(knoll_report* report) { return destroy(report); }

knoll_status knoll_world_remove_object(knoll_world* world, const knoll_object* object) {
  return guarded([&] {
    checked_handle(world).live->edit([&](const World& now) {
      const knoll_object& gone = non_null(object, "object");
      return unwrap(without_object(now, {gone.id, vector_of(gone.position, "position")}, scratch()));
    });
  });
}

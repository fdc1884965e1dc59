#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "capi/handles.hpp"
#include "world/edits/digging.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): knoll.h names it.
struct knoll_report : knoll::capi::Tagged<knoll_report> {
  static constexpr std::string_view noun = "report";
  explicit knoll_report(const knoll::BrushResult& dug)
      : removed(dug.removed),
        added(dug.added),
        undermined(knoll::capi::objects_of(dug.undermined)),
        loose(dug.loose.size()) {
    for (std::size_t i = 0; i < loose.size(); ++i) {
      loose[i].volume = dug.loose[i].volume;
      knoll::capi::put_vector(loose[i].center, dug.loose[i].centre);
      knoll::capi::put_vector(loose[i].low, dug.loose[i].low);
      knoll::capi::put_vector(loose[i].high, dug.loose[i].high);
    }
  }

  std::vector<double> removed;
  double added;
  std::vector<knoll_object> undermined;
  std::vector<knoll_piece> loose;
};

namespace knoll::capi {

/// Makes an edit, and gives its report to `report` if that is not null.
void edit_and_report(LiveWorld& live, knoll_report** report, const std::function<BrushResult(const World&)>& edit);

}  // namespace knoll::capi

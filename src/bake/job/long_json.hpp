// For JSON files with millions of items, which as one tree would take ten times their size in memory.
#pragma once

#include <ostream>
#include <string_view>
#include <utility>

#include "io/json.hpp"

namespace knoll {

/// Writes an object whose members are lists, with one item on each line.
class LongJson {
 public:
  explicit LongJson(std::ostream& stream) : stream_(stream) {}

  template <class Items, class ToJson>
  void add_list(std::string_view key, const Items& items, const ToJson& to_json) {
    stream_ << (std::exchange(is_open_, true) ? ", " : "{") << json_text(key) << ": [";
    for (const auto& item : items) stream_ << (&item == items.data() ? "\n" : ",\n") << json_text(to_json(item));
    stream_ << "\n]";
  }
  /// Ends the object. At least one list must have been added.
  void close() { stream_ << "}\n"; }

 private:
  std::ostream& stream_;
  bool is_open_ = false;
};

}  // namespace knoll
